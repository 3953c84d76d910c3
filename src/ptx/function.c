#include "ptx/function.h"

#include "base/bits.h"
#include "ptx/builder.h"
#include "ptx/debug_info.h"
#include "ptx/declaration.h"
#include "ptx/instruction.h"

Function *expect_function(Parser *p)
{
    Token name = p->token;
    const Symbol *symbol = expect_symbol(p);
    if (symbol->kind != SYMBOL_FUNCTION)
        reject(p, name, "'%.*s' is not a function", TEXT_ARGS(name.text));
    return symbol->function;
}

/* Makes a parameter of the current function known to its body. */
static void declare_parameter(Parser *p, const Declarator *d, Variable *variable, bool is_result)
{
    if (d->is_register && p->body.function->is_kernel)
        reject(p, d->name, "a kernel's parameters must be in .param");
    if (text_is(d->name.text, "_"))
        return;
    Symbol *symbol = declare(p, d->name, declarator_symbol(d, variable));
    symbol->read_only = !is_result;
    if (d->is_register && is_result)
        VEC_PUSH(&p->scratch, p->body.register_results, (RegisterParam){symbol, variable});
    else if (d->is_register)
        VEC_PUSH(&p->scratch, p->body.register_params, (RegisterParam){symbol, variable});
    else if (!variable->bytes)
        mark_unsupported(p, "a parameter of open size");
}

/* parameters = ("(" (parameter ("," parameter)*)? ")")? */
static void parse_parameters(Parser *p, Function *function, bool are_results)
{
    if (!accept(p, '(') || accept(p, ')'))
        return;
    do {
        Declarator d = parse_parameter(p);
        Variable *variable = add_private_variable(p->linker, &d.variable);
        if (are_results)
            VEC_PUSH(p->kept, function->results, variable);
        else
            VEC_PUSH(p->kept, function->params, variable);
        if (function == p->body.function)
            declare_parameter(p, &d, variable, are_results);
    } while (accept(p, ','));
    expect(p, ')');
}

/* shape = count ("," count ("," count)?)? */
static Dim3 parse_shape(Parser *p)
{
    Dim3 shape = {parse_count(p), 1, 1};
    if (accept(p, ','))
        shape.y = parse_count(p);
    if (accept(p, ','))
        shape.z = parse_count(p);
    return shape;
}

/* The directives between a function's parameters and its body. */
static void parse_tuning(Parser *p, LaunchBounds *bounds)
{
    while (p->token.kind == TOKEN_WORD) {
        if (accept_text(p, ".maxntid"))
            bounds->max_threads = parse_shape(p);
        else if (accept_text(p, ".reqntid"))
            bounds->required_threads = parse_shape(p);
        else if (accept_text(p, ".reqnctapercluster"))
            bounds->required_cluster = parse_shape(p);
        else if (accept_text(p, ".minnctapersm") || accept_text(p, ".maxnctapersm"))
            bounds->min_blocks_per_sm = parse_count(p);
        else if (accept_text(p, ".maxnreg"))
            bounds->max_registers = parse_count(p);
        else if (accept_text(p, ".maxclusterrank"))
            bounds->max_cluster_blocks = parse_count(p);
        else if (accept_text(p, ".explicitcluster"))
            bounds->needs_cluster = true;
        else if (accept_text(p, ".blocksareclusters"))
            bounds->blocks_are_clusters = true;
        else if (accept_text(p, ".abi_preserve") || accept_text(p, ".abi_preserve_control"))
            parse_count(p);
        else if (!accept_text(p, ".noreturn") && !accept_annotation(p))
            return;
    }
}

/* prototype = parameters "_" parameters tuning */
static Symbol parse_prototype(Parser *p)
{
    Function *prototype = NEW(&p->scratch, Function);
    parse_parameters(p, prototype, true);
    expect(p, TOKEN_NAME);
    parse_parameters(p, prototype, false);
    parse_tuning(p, &prototype->bounds);
    return (Symbol){.kind = SYMBOL_SIGNATURE, .function = prototype};
}

/* calltargets = function ("," function)* */
static Symbol parse_call_targets(Parser *p)
{
    Function *first = expect_function(p);
    while (accept(p, ','))
        expect_function(p);
    return (Symbol){.kind = SYMBOL_SIGNATURE, .function = first};
}

/* branchtargets = target ("," target)*
 * target = label ("<" count ">")? */
static Symbol parse_branch_targets(Parser *p)
{
    LabelList targets = {0};
    do {
        LabelUse use = {expect(p, TOKEN_NAME), p->body.symbols.scope};
        if (!accept(p, '<')) {
            VEC_PUSH(&p->scratch, targets, use);
            continue;
        }
        uint32_t count = parse_count(p);
        if (!count)
            reject(p, use.name, "a range of labels cannot be empty");
        count_targets(p, count);
        Text stem = use.name.text;
        for (uint32_t i = 0; i < count; i++) {
            use.name.text = numbered_name(&p->scratch, stem, i);
            VEC_PUSH(&p->scratch, targets, use);
        }
        expect(p, '>');
    } while (accept(p, ','));
    return (Symbol){.kind = SYMBOL_TARGETS, .targets = targets};
}

/* labelled = (".callprototype" prototype | ".calltargets" calltargets | ".branchtargets" branchtargets) ";"
 *          | nothing, for a label in the code */
static void parse_labelled(Parser *p, Token name)
{
    if (accept_text(p, ".callprototype")) {
        declare(p, name, parse_prototype(p));
    } else if (accept_text(p, ".calltargets")) {
        declare(p, name, parse_call_targets(p));
    } else if (accept_text(p, ".branchtargets")) {
        declare(p, name, parse_branch_targets(p));
    } else {
        define_label(p, name);
        return;
    }
    expect(p, ';');
}

static void parse_local_directive(Parser *p)
{
    if (accept_annotation(p))
        return;
    if (accept_text(p, ".extern")) {
        if (!next_is(p, ".func"))
            reject_unexpected(p, ".func");
        parse_function(p, LINKAGE_EXTERN);
    } else if (starts_declaration(p)) {
        parse_declaration(p, LINKAGE_INTERNAL);
    } else {
        reject_unexpected(p, "a declaration or an instruction");
    }
}

/* block = "{" (block | name ":" labelled | instruction | declaration | annotation)* "}" */
static void parse_block(Parser *p)
{
    expect(p, '{');
    enter_nesting(p);
    symbols_open_scope(&p->body.symbols);
    for (p->statement = p->token; !accept(p, '}'); p->statement = p->token) {
        switch (p->token.kind) {
        case '{': parse_block(p); break;
        case '@': parse_instruction(p, NULL); break;
        case TOKEN_WORD: parse_local_directive(p); break;
        case TOKEN_NAME: {
            Token name = advance(p);
            if (accept(p, ':'))
                parse_labelled(p, name);
            else
                parse_instruction(p, &name);
            break;
        }
        default: reject_unexpected(p, "a statement or '}'");
        }
    }
    symbols_close_scope(&p->body.symbols);
    leave_nesting(p);
}

static void parse_body(Parser *p)
{
    Function *function = p->body.function;
    p->code.count = 0;
    emit_prologue(p);
    parse_block(p);
    emit_return(p, synthetic(OP_RET, TYPE_NONE));
    for (uint32_t i = 0; i < p->code.count && !function->loc.source; i++)
        function->loc.source = p->code.at[i].loc.source;
    finish_body(p);
}

/* Enters the name in the unit, so that the body can call itself. */
static Function *declare_function(Parser *p, Token name, const Function *declaration)
{
    Symbol *known = symbols_find(&p->symbols, name.text);
    if (known && known->kind != SYMBOL_FUNCTION)
        reject(p, name, "'%.*s' is declared twice", TEXT_ARGS(name.text));
    Function *function = link_function(p->linker, declaration, known ? known->function : NULL);
    if (!function && !p->is_builtin)
        reject_as(p, known ? ERROR_BAD_PTX : ERROR_LINK, name,
                  "'%.*s' was declared before with other parameters or results", TEXT_ARGS(name.text));
    if (function && !known)
        symbols_declare(&p->symbols,
                        &(Symbol){.kind = SYMBOL_FUNCTION, .name = name.text, .function = function});
    return function;
}

/* function = (".entry" | ".func" attributes parameters) name parameters tuning (";" | block) */
void parse_function(Parser *p, Linkage linkage)
{
    Function parsed = {.unit = p->linker->units.count - 1,
                       .linkage = linkage,
                       .is_kernel = next_is(p, ".entry"),
                       .loc = {NULL, p->token.line, offset_of(&p->lexer, &p->token)}};
    Body outer = p->body; /* inline assembly may declare an .extern function */
    p->body = (Body){.function = &parsed, .symbols = symbols_start(&p->scratch)};
    advance(p);
    if (!parsed.is_kernel) {
        parse_attributes(p, NULL);
        parse_parameters(p, &parsed, true);
    }
    Token name = expect(p, TOKEN_NAME);
    parsed.name = keep_text(p, name.text);
    parse_parameters(p, &parsed, false);
    parse_tuning(p, &parsed.bounds);
    /* A built-in function gives way to one of the program's that has only its name. */
    Function *function = declare_function(p, name, &parsed);
    if (!accept(p, ';')) {
        if (linkage == LINKAGE_EXTERN)
            reject_unexpected(p, "';' after an .extern function");
        parse_body(p);
        if (function && !define_function(function, &parsed))
            reject_as(p, ERROR_LINK, name, "'%.*s' is defined twice", TEXT_ARGS(name.text));
    }
    p->body = outer;
}
