#include "cli/compare.h"

#include <argp.h>
#include <math.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/job.h"
#include "cli/output_file.h"
#include "report/html/comparison_page.h"
#include "report/text.h"

enum { OPTION_TOLERANCE = 256, OPTION_METRIC, OPTION_ALL, OPTION_HTML };
enum { BEFORE, AFTER, REPORT_COUNT };

typedef struct Request {
    const char *paths[REPORT_COUNT];
    const char *html_path; /* or NULL */
    Standard standard;
    bool chooses;
} Request;

static double read_tolerance(const char *text, struct argp_state *state)
{
    char *end;
    double percent = strtod(text, &end);
    if (end == text || (*end && strcmp(end, "%") != 0) || !isfinite(percent) || percent < 0)
        argp_error(state, "--tolerance must be a percentage of 0 or more, as in 2.5, not '%s'", text);
    return percent;
}

static void choose_metrics(Standard *standard, const char *pattern, struct argp_state *state)
{
    regex_t regex;
    int fault = regcomp(&regex, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB);
    if (fault) {
        char why[100];
        regerror(fault, &regex, why, sizeof why);
        argp_error(state, "--metric '%s' is not a regular expression: %s", pattern, why);
    }
    bool found = false;
    for (MetricId id = 0; id < METRIC_COUNT; id++)
        if (regexec(&regex, metric_table[id].name, 0, NULL, 0) == 0 ||
            regexec(&regex, metric_table[id].label, 0, NULL, 0) == 0)
            found = standard->chosen[id] = true;
    regfree(&regex);
    if (!found)
        argp_error(state, "--metric '%s' matches no metric; try sectors, conflicts or inst_executed",
                   pattern);
}

static error_t parse_option(int key, char *value, struct argp_state *state)
{
    Request *request = state->input;
    switch (key) {
    case OPTION_TOLERANCE: request->standard.tolerance_percent = read_tolerance(value, state); return 0;
    case OPTION_METRIC:
        choose_metrics(&request->standard, value, state);
        request->chooses = true;
        return 0;
    case OPTION_ALL: request->standard.shows_all = true; return 0;
    case OPTION_HTML:
        if (MATCHES(value, "*.[jJ][sS][oO][nN]"))
            argp_error(state, "--html would overwrite '%s'; name the page first, as in --html out.html",
                       value);
        request->html_path = report_path("html", value, state);
        return 0;
    case ARGP_KEY_ARG:
        if (state->arg_num < REPORT_COUNT)
            request->paths[state->arg_num] = value;
        return 0;
    case ARGP_KEY_END:
        if (state->arg_num != REPORT_COUNT)
            argp_error(state, "name two reports, the old and then the new");
        if (!request->chooses)
            choose_metrics(&request->standard, ".", state);
        return 0;
    default: return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"tolerance", OPTION_TOLERANCE, "PERCENT", .doc = "how much worse a metric may get (default 1)"},
            {"metric", OPTION_METRIC, "REGEX",
             .doc = "only the metrics whose name or label matches; repeatable"},
            {"all", OPTION_ALL, .doc = "also show the counts that are neither good nor bad"},
            {"html", OPTION_HTML, "FILE", .doc = "also write a page with the two side by side"},
            {0},
        },
    .parser = parse_option,
    .args_doc = "OLD.json NEW.json",
    .doc =
        "Show what changed between two reports of 'softwarp profile --json'."
        "\vThe exit status is 0 if nothing got worse by more than the tolerance, 1 if something did, and 2 "
        "for bad input.",
};

static Status write_page(OutputFile *html, const ReportComparison *comparison)
{
    Status status = output_begin(html);
    return status == STATUS_OK
               ? output_finish(html, write_comparison_page(html->arena, html->stream, comparison))
               : status;
}

int compare_main(Arena *arena, int argc, char **argv)
{
    Request request = {.standard.tolerance_percent = 1};
    argp_parse(&parser, argc, argv, 0, NULL, &request);
    SavedReport reports[REPORT_COUNT];
    Error error;
    for (size_t i = 0; i < REPORT_COUNT; i++)
        if (!saved_report_read(arena, request.paths[i], &reports[i], &error))
            return complain(STATUS_USAGE, "%s", printable(arena, error.message));
    /* A program that fails before its first launch must not pass for a fast one. */
    if (reports[BEFORE].kernels.count && !reports[AFTER].kernels.count)
        return complain(STATUS_USAGE, "%s has no launches; see that the program ran, and profile it again",
                        request.paths[AFTER]);
    ReportComparison comparison =
        compare_reports(arena, &reports[BEFORE], &reports[AFTER], &request.standard);
    OutputFile html;
    if (request.html_path && output_reserve(arena, request.html_path, &html) != STATUS_OK)
        return STATUS_USAGE;
    if (!request.html_path || strcmp(request.html_path, "-") != 0)
        print_comparison(arena, stdout, style_for(STDOUT_FILENO), &comparison);
    Status status = finish_output();
    if (request.html_path && write_page(&html, &comparison) != STATUS_OK)
        status = STATUS_FAILED;
    if (comparison.verdict == VERDICT_WORSE)
        return STATUS_FAILED;
    return status;
}
