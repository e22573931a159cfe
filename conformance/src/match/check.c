/* Finds the mistakes in a matcher when its case is loaded. */
#include <string.h>

#include "match/blob.h"
#include "match/match.h"
#include "match/rules.h"

#define X(id, name) name,
static const char *const rule_names[] = { RULES(X) };
#undef X

static const struct shape any_number = { .name = "number" }, any_json = { .name = "value", .open = true };

enum rule rule_find(const char *key)
{
    enum rule rule = 0;

    while (rule < RULE_NONE && strcmp(key, rule_names[rule]) != 0)
        rule++;
    return rule;
}

pcre2_code *rule_compile(const struct yaml *pattern)
{
    struct str text = yaml_bytes(pattern);
    uint32_t flags = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_DOTALL | PCRE2_DOLLAR_ENDONLY;
    int error = 0;
    size_t offset = 0;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)text.ptr, text.len, flags, &error, &offset, NULL);

    if (!code) {
        PCRE2_UCHAR message[160];

        pcre2_get_error_message(error, message, sizeof(message));
        yaml_fail(pattern, "bad regex at offset %zu: %s", offset, (const char *)message);
    }
    return code;
}

static void check_member(const struct yaml *key, const struct yaml *matcher, const struct shape *shape,
                         const char *const *names)
{
    const struct shape *member = shape->open ? &any_json : shape_find(shape->members, key->text.ptr);
    const char *valid[2 * RULE_NONE] = { 0 };
    size_t count = 0;

    if (member) {
        matcher_check(matcher, member, names);
        return;
    }
    for (member = shape->members; member && member->name; member++)
        valid[count++] = member->name;
    if (rule_find(key->text.ptr) == RULE_NONE) /* which under `members` it need not be */
        memcpy(&valid[count], rule_names, sizeof(rule_names));
    yaml_choice(key, "key", valid, 0);
}

static void check_rule(enum rule rule, const struct yaml *argument, const struct shape *shape,
                       const char *const *names)
{
    switch (rule) {
    case RULE_EQUALS:
    case RULE_STARTS_WITH:
    case RULE_ENDS_WITH:
        blob_check(argument, names);
        break;
    case RULE_CONTAINS:
    case RULE_NOT_CONTAINS:
    case RULE_ONE_OF:
    case RULE_ALL_OF:
        if (yaml_length(argument) == 0)
            yaml_fail(argument, "'%s' needs at least one value", rule_names[rule]);
        for (size_t i = 0; i < yaml_length(argument); i++)
            matcher_check(yaml_item(argument, i), shape, names);
        break;
    case RULE_REGEX:
        pcre2_code_free(rule_compile(argument));
        break;
    case RULE_MIN:
    case RULE_MAX:
        yaml_number(argument, 0);
        break;
    case RULE_LENGTH:
    case RULE_LINES:
        matcher_check(argument, &any_number, names);
        break;
    case RULE_ABSENT:
        yaml_bool(argument, false);
        break;
    case RULE_SAME_AS:
    case RULE_DIFFERS_FROM:
        path_check(argument, names);
        break;
    case RULE_MEMBERS:
        for (size_t i = 0; yaml_map(argument, NULL) && i < argument->count; i++)
            check_member(argument->keys[i], argument->items[i], shape, names);
        break;
    default:
        matcher_check(argument, shape, names);
    }
}

void matcher_check(const struct yaml *matcher, const struct shape *shape, const char *const *names)
{
    if (matcher->kind == YAML_SCALAR && shape->words)
        yaml_choice(matcher, shape->name, shape->words, 0);
    for (size_t i = 0; i < matcher->count; i++) {
        enum rule rule = matcher->kind == YAML_MAP ? rule_find(matcher->keys[i]->text.ptr) : RULE_NONE;

        if (matcher->kind == YAML_LIST)
            matcher_check(matcher->items[i], shape, names);
        else if (rule == RULE_NONE)
            check_member(matcher->keys[i], matcher->items[i], shape, names);
        else
            check_rule(rule, matcher->items[i], shape, names);
    }
}
