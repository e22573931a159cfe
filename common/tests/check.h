/* cmocka with the headers that it needs before it, and checks for struct str. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "common/mem.h"
#include "common/str.h"

#define TEST(name) static void name(UNUSED void **state)

static inline void assert_str(struct str got, const char *want)
{
    if (!str_is(got, want))
        fail_msg("\"%.*s\" != \"%s\"", (int)got.len, got.ptr, want);
}
