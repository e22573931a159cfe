/* What the fuzzers share. Each defines fuzz(), which must accept any bytes. */
#pragma once

#include "common/mem.h"
#include "common/str.h"

void fuzz(struct str input);

/* A property that must hold for every input. */
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(#condition, __FILE__, __LINE__))
_Noreturn void fuzz_fail(const char *condition, const char *file, int line);

/* Takes the first byte as a number below `count`. The digit 0 gives 0, so that seeds stay readable. */
size_t fuzz_choice(struct str *input, size_t count);
/* Takes the bytes up to `separator`, and that too. */
struct str fuzz_field(struct str *input, char separator);

/* A private folder, which is removed at exit. */
const char *fuzz_folder(void);
/* Writes a file there. */
void fuzz_store(const char *name, struct str content);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
