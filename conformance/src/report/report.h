/* Reports for people and for CI systems. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* Writes report.html and report.md into the existing folder `dir`, and with a result also junit.xml and
 * result.tap. Where `result` or `bench` is NULL, the one that the folder holds is shown, if any. On failure
 * errno says why. */
bool report_write_all(const char *dir, const json_t *result, const json_t *bench);

/* `cellcheck report`; argv[0] is "report". Returns the exit status. */
int report_main(int argc, char **argv);
