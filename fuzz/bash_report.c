/* What the bash kernel's shell reports, which a cell can forge. */
#include "bash-kernel/script.h"
#include "fuzz/fuzz.h"

static bool lies_within(struct str part, struct str whole)
{
    return part.len == 0 || (part.ptr >= whole.ptr && part.ptr + part.len <= whole.ptr + whole.len);
}

void fuzz(struct str input)
{
    struct str text = fuzz_field(&input, '\0');
    struct step_report report = { 0 };

    if (script_parse_report(text, &report)) {
        REQUIRE(report.status >= 0 && report.status <= UINT8_MAX);
        REQUIRE(lies_within(report.options, text) && lies_within(report.saved, text));
    }
}
