/* bench.json, which is all that reports and gates know of a benchmark. reports/schemas has its schema. */
#pragma once

#include "bench/rounds.h"

/* The head of the document: the time and the machine, before anything has run. */
json_t *bench_document_begin(void);
/* What stands in for the document until the benchmark has finished. No gate passes it. */
json_t *bench_document_unfinished(void);
/* Adds what was measured, and returns the exit status. */
int bench_document_finish(json_t *document, const struct bench *bench, uint64_t elapsed_ms);
