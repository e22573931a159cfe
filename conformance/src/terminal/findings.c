/* A run's findings, gravest first. */
#include <string.h>

#include "report/document.h"
#include "report/wording.h"
#include "terminal/display.h"
#include "terminal/terminal.h"

enum { TEXT_COLUMN = 11 };

static void show_finding(size_t number, const json_t *finding)
{
    bool grave = strcmp(finding_kind(finding), "SHOULD") != 0;
    char *reach = finding_reach(finding), *evidence = finding_evidence(finding);

    say(TINT_PLAIN, "%2zu. ", number);
    say(true_at(finding, "known") ? TINT_BLUE
        : grave                   ? TINT_RED
                                  : TINT_YELLOW,
        "%-7s", finding_kind(finding));
    say_folded(TINT_BOLD, TEXT_COLUMN, text_at(finding, "sentence"));
    say(TINT_DIM, "%*s%s\n%*s%s\n", TEXT_COLUMN, "", reach, TEXT_COLUMN, "", evidence);
    say(TINT_PLAIN, "%*s%s\n", TEXT_COLUMN, "", text_at(finding, "rerun"));
    free(reach);
    free(evidence);
}

void display_findings(const json_t *result, bool all)
{
    const json_t *findings = json_object_get(result, "findings"), *finding;
    size_t shown = 0, known = 0, count = json_array_size(findings), i;

    json_array_foreach(findings, i, finding) {
        known += true_at(finding, "known");
        if (all || (shown < LEADING_FINDINGS && !true_at(finding, "known")))
            show_finding(++shown, finding);
    }
    if (!all && count > shown + known)
        say(TINT_PLAIN, "    and %zu more; -v and --out give them all\n", count - shown - known);
    if (!all && known > 0)
        say(TINT_BLUE, "    %zu known finding%s\n", known, known == 1 ? "" : "s");
    if (count > 0)
        say(TINT_PLAIN, "\n");
}
