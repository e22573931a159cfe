/* The words of a matcher, shared by the code that checks matchers and the code that applies them. */
#pragma once

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "common/yaml/yaml.h"

#define RULES(X) \
    X(EQUALS, "equals") \
    X(CONTAINS, "contains") \
    X(NOT_CONTAINS, "not_contains") \
    X(STARTS_WITH, "starts_with") \
    X(ENDS_WITH, "ends_with") \
    X(REGEX, "regex") \
    X(MIN, "min") \
    X(MAX, "max") \
    X(LENGTH, "length") \
    X(LINES, "lines") \
    X(ONE_OF, "one_of") \
    X(ALL_OF, "all_of") \
    X(NOT, "not") \
    X(EVERY, "every") \
    X(FIRST, "first") \
    X(LAST, "last") \
    X(ABSENT, "absent") \
    X(SAME_AS, "same_as") \
    X(DIFFERS_FROM, "differs_from") \
    X(MEMBERS, "members")

enum rule {
#define X(id, name) RULE_##id,
    RULES(X)
#undef X
        RULE_NONE /* the key names a member */
};

enum rule rule_find(const char *key);
/* NULL, with an error in the file, if the pattern is wrong. */
pcre2_code *rule_compile(const struct yaml *pattern);
