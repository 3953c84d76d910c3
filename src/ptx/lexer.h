/* PTX text to tokens. Tokens borrow the text, which need not end in a NUL. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/* A punctuator of one character is its own kind. */
enum {
    TOKEN_END = 256,
    TOKEN_INVALID,
    TOKEN_NAME,
    TOKEN_WORD, /* a directive or a modifier, with its dot */
    TOKEN_NUMBER,
    TOKEN_STRING, /* with its quotes */
    TOKEN_SHIFT_LEFT,
    TOKEN_SHIFT_RIGHT,
    TOKEN_LESS_EQUAL,
    TOKEN_GREATER_EQUAL,
    TOKEN_EQUAL,
    TOKEN_NOT_EQUAL,
    TOKEN_AND,
    TOKEN_OR,
};

typedef struct Text {
    const char *at;
    size_t length;
} Text;

/* The arguments for "%.*s", cut to a length that suits a message. */
#define TEXT_ARGS(text) (int)((text).length < 200 ? (text).length : 200), (text).at

typedef struct Token {
    int kind;
    uint32_t line;
    Text text;
    const char *place; /* in the unit, even if the text is changed */
} Token;

/* Copy one to look ahead. */
typedef struct Lexer {
    const char *start, *next, *end;
    uint32_t line;
} Lexer;

Lexer lexer_start(const char *text, size_t length);
void lexer_next(Lexer *lexer, Token *token);

static inline uint32_t offset_of(const Lexer *lexer, const Token *token)
{
    return (uint32_t)(token->place - lexer->start);
}

static inline Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

static inline Text text_after(Text text, size_t skipped)
{
    return (Text){text.at + skipped, text.length - skipped};
}

static inline bool text_equals(Text a, Text b)
{
    return a.length == b.length && memcmp(a.at, b.at, a.length) == 0;
}

static inline bool text_is(Text text, const char *string)
{
    return text_equals(text, text_of(string));
}

/* Takes `prefix` from the front of `text`, if it is there. */
static inline bool take_prefix(Text *text, const char *prefix)
{
    size_t length = strlen(prefix);
    if (text->length < length || memcmp(text->at, prefix, length) != 0)
        return false;
    *text = text_after(*text, length);
    return true;
}

/* Unlike <ctype.h>, this does not follow the host program's locale. */
static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* 16 if `c` is no hexadecimal digit. */
static inline unsigned digit_value(char c)
{
    unsigned letter = (unsigned)((c | 0x20) - 'a');
    return is_digit(c) ? (unsigned)(c - '0') : letter < 6 ? letter + 10 : 16;
}
