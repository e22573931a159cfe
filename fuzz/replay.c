/* Runs a fuzzer on the files named, where there is no libFuzzer. */
#include <stdio.h>

#include "common/file.h"
#include "fuzz/fuzz.h"

enum { MAX_SEED_BYTES = 1 << 20 };

int main(int argc, char **argv)
{
    REQUIRE(argc > 1);
    for (int i = 1; i < argc; i++) {
        size_t len;
        char *seed = file_read(argv[i], MAX_SEED_BYTES, &len);

        fprintf(stderr, "%s\n", argv[i]);
        REQUIRE(seed != NULL);
        fuzz((struct str){ seed, len });
        free(seed);
    }
    return 0;
}
