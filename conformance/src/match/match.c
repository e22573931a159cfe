#include "match/match.h"

#include <math.h>
#include <string.h>

#include "common/json.h"
#include "match/blob.h"
#include "match/rules.h"
#include "match/show.h"

enum { REGEX_HEAP_KIB = 256 << 10 };

/* A value, which may be NULL, and its place in the view. */
struct subject {
    const json_t *value;
    const struct subject *parent;
    const char *key; /* NULL for a list's item */
    size_t index;
    double scale; /* of an upper bound */
    bool trial;   /* a mismatch will not be reported, so it is not described */
};

static bool holds(struct match *match, const struct yaml *matcher, struct subject subject);

static struct subject member_of(const struct subject *parent, const char *key)
{
    return (struct subject){ json_object_get(parent->value, key), parent, key, 0, 1, parent->trial };
}

static struct subject item_of(const struct subject *parent, size_t index)
{
    return (struct subject){ json_array_get(parent->value, index), parent, NULL, index, 1, parent->trial };
}

static const char *path_of(struct arena *arena, const struct subject *subject)
{
    const char *last = subject->key ? subject->key : arena_printf(arena, "%zu", subject->index);

    return subject->parent ? arena_printf(arena, "%s.%s", path_of(arena, subject->parent), last) : last;
}

static bool tries(struct match *match, const struct yaml *matcher, struct subject subject)
{
    subject.trial = true;
    return holds(match, matcher, subject);
}

/* Describes a mismatch as `words` and then `node`, with a long text shown around `focus`. */
static bool differs(struct match *match, const struct yaml *node, const char *words, struct subject subject,
                    size_t focus)
{
    struct arena *arena = match->arena;

    if (subject.trial)
        return false;
    match->node = node;
    match->field = path_of(arena, &subject);
    match->expected = arena_printf(arena, "%s%s", words, show_matcher(arena, node));
    match->observed = show_value(arena, match->endpoint, subject.value, focus);
    return false;
}

static bool is_absent(const json_t *value)
{
    return !value || json_is_null(value);
}

/* A string's bytes, or another value's JSON. The pointer is NULL for what did not come. */
static struct str text_of(struct arena *arena, const json_t *value)
{
    if (is_absent(value))
        return (struct str){ NULL, 0 };
    if (json_is_string(value))
        return json_str(value);
    return str_from(arena_adopt(arena, must(json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT))));
}

/* NaN, which fails every comparison, unless the text is a number. A NUL follows the text. */
static double parse_number(struct str text)
{
    char *end = NULL;

    text = str_trim(text);
    double number = text.len > 0 ? strtod(text.ptr, &end) : NAN;

    return text.len > 0 && end == text.ptr + text.len ? number : NAN;
}

static double number_of(const json_t *value)
{
    return json_is_number(value) ? json_number_value(value) : parse_number(json_str(value));
}

static bool equals_text(struct match *match, const struct yaml *node, struct str want, struct subject subject)
{
    struct str got = text_of(match->arena, subject.value);
    size_t same = 0;

    if (got.ptr && str_eq(got, want))
        return true;
    if (subject.trial)
        return false;
    while (got.ptr && same < got.len && same < want.len && got.ptr[same] == want.ptr[same])
        same++;
    differs(match, node, "", subject, same);
    if (json_is_string(subject.value) || !node->plain)
        match->expected = show_text(match->arena, want, same);
    return false;
}

static bool equals_scalar(struct match *match, const struct yaml *scalar, struct subject subject)
{
    if (is_absent(subject.value) && scalar->plain && str_is(scalar->text, "null"))
        return true;
    if (json_is_number(subject.value))
        return json_number_value(subject.value) == parse_number(scalar->text) ||
               differs(match, scalar, "", subject, 0);
    return equals_text(match, scalar, scalar->text, subject);
}

static bool equals_list(struct match *match, const struct yaml *list, struct subject subject)
{
    if (!json_is_array(subject.value) || json_array_size(subject.value) != list->count)
        return differs(match, list, "", subject, 0);
    for (size_t i = 0; i < list->count; i++)
        if (!holds(match, list->items[i], item_of(&subject, i)))
            return false;
    return true;
}

/* Whether the value has, or if not `wanted` lacks, each of `parts`. */
static bool has_parts(struct match *match, const struct yaml *parts, bool wanted, struct subject subject)
{
    bool list = json_is_array(subject.value);
    struct str text = list ? STR("") : text_of(match->arena, subject.value);

    for (size_t i = 0; i < yaml_length(parts); i++) {
        const struct yaml *part = yaml_item(parts, i);
        const char *at = NULL;
        bool found = false;

        if (!list && part->kind != YAML_SCALAR)
            return differs(match, part, wanted ? "a list with " : "a list without ", subject, 0);
        if (!list && text.ptr)
            at = memmem(text.ptr, text.len, part->text.ptr, part->text.len);
        for (size_t j = 0; j < json_array_size(subject.value) && !found; j++)
            found = tries(match, part, item_of(&subject, j));
        if ((found || at) != wanted)
            return differs(match, part, wanted ? "to contain " : "not to contain ", subject,
                           at ? (size_t)(at - text.ptr) : 0);
    }
    return true;
}

static bool has_edge(struct match *match, const struct yaml *blob, bool start, struct subject subject)
{
    struct str text = text_of(match->arena, subject.value),
               edge = blob_build(match->arena, blob, match->earlier);

    if (text.ptr && text.len >= edge.len &&
        memcmp(start ? text.ptr : text.ptr + text.len - edge.len, edge.ptr, edge.len) == 0)
        return true;
    return differs(match, blob, start ? "to start with " : "to end with ", subject, start ? 0 : text.len);
}

static bool has_pattern(struct match *match, const struct yaml *pattern, struct subject subject)
{
    struct str text = text_of(match->arena, subject.value);
    pcre2_code *code = must(rule_compile(pattern));
    pcre2_match_data *data = must(pcre2_match_data_create(1, NULL));
    pcre2_match_context *limits = must(pcre2_match_context_create(NULL));

    pcre2_set_heap_limit(limits, REGEX_HEAP_KIB);
    int status = text.ptr ? pcre2_match(code, (PCRE2_SPTR)text.ptr, text.len, 0, 0, data, limits)
                          : PCRE2_ERROR_NOMATCH;

    pcre2_match_context_free(limits);
    pcre2_match_data_free(data);
    pcre2_code_free(code);
    if (status < PCRE2_ERROR_NOMATCH)
        match->undecided = pattern;
    return status >= 0 || differs(match, pattern, "to match ", subject, 0);
}

static bool has_size(struct match *match, const struct yaml *matcher, bool lines, struct subject subject)
{
    struct str text = json_str(subject.value);
    size_t size = lines ? 0 : text.len + json_array_size(subject.value) + json_object_size(subject.value);

    for (size_t i = 0; lines && i < text.len; i++)
        size += text.ptr[i] == '\n';
    json_t *number = json_integer((json_int_t)size);
    struct subject counted = { number, &subject, lines ? "lines" : "length", 0, 1, subject.trial };

    if (is_absent(subject.value))
        counted.value = NULL;
    bool held = holds(match, matcher, counted);

    json_decref(number);
    if (!held && !subject.trial && counted.value)
        match->observed = arena_printf(match->arena, "%s, in %s", match->observed,
                                       show_value(match->arena, match->endpoint, subject.value, 0));
    return held;
}

static bool within_bound(struct match *match, const struct yaml *node, bool upper, struct subject subject)
{
    double number = number_of(subject.value), bound = yaml_number(node, 0) * (upper ? subject.scale : 1);

    if (upper ? number <= bound : number >= bound)
        return true;
    if (!subject.trial) {
        differs(match, node, "", subject, 0);
        match->expected = arena_printf(match->arena, "at %s %.10g", upper ? "most" : "least", bound);
    }
    return false;
}

/* Both values must have come: two that are missing are neither the same nor different. */
static bool compares(struct match *match, const struct yaml *reference, bool same, struct subject subject)
{
    struct arena *arena = match->arena;
    const char *path = reference->text.ptr;

    if (!strchr(path, '.'))
        path = arena_printf(arena, "%s.%s", path, path_of(arena, &subject));
    const json_t *other = view_follow(match->earlier, path);

    if (other && subject.value && (json_equal(other, subject.value) != 0) == same)
        return true;
    if (!subject.trial) {
        differs(match, reference, "", subject, 0);
        match->expected = arena_printf(arena, "%s %s, which is %s", same ? "the same as" : "other than", path,
                                       show_value(arena, match->endpoint, other, 0));
    }
    return false;
}

static bool holds_for_items(struct match *match, enum rule rule, const struct yaml *matcher,
                            struct subject subject)
{
    size_t count = json_array_size(subject.value);

    if (!json_is_array(subject.value) || (count == 0 && rule != RULE_EVERY))
        return differs(match, matcher, "a list with ", subject, 0);
    for (size_t i = rule == RULE_LAST ? count - 1 : 0; i < (rule == RULE_FIRST ? 1 : count); i++)
        if (!holds(match, matcher, item_of(&subject, i)))
            return false;
    return true;
}

static bool obeys(struct match *match, enum rule rule, const struct yaml *argument, struct subject subject)
{
    switch (rule) {
    case RULE_EQUALS:
        return equals_text(match, argument, blob_build(match->arena, argument, match->earlier), subject);
    case RULE_CONTAINS:
    case RULE_NOT_CONTAINS:
        return has_parts(match, argument, rule == RULE_CONTAINS, subject);
    case RULE_STARTS_WITH:
    case RULE_ENDS_WITH:
        return has_edge(match, argument, rule == RULE_STARTS_WITH, subject);
    case RULE_REGEX:
        return has_pattern(match, argument, subject);
    case RULE_MIN:
    case RULE_MAX:
        return within_bound(match, argument, rule == RULE_MAX, subject);
    case RULE_LENGTH:
    case RULE_LINES:
        return has_size(match, argument, rule == RULE_LINES, subject);
    case RULE_ONE_OF:
        for (size_t i = 0; i < yaml_length(argument); i++)
            if (tries(match, yaml_item(argument, i), subject))
                return true;
        return differs(match, argument, "one of ", subject, 0);
    case RULE_ALL_OF:
        for (size_t i = 0; i < yaml_length(argument); i++)
            if (!holds(match, yaml_item(argument, i), subject))
                return false;
        return true;
    case RULE_NOT:
        return !tries(match, argument, subject) || differs(match, argument, "not ", subject, 0);
    case RULE_ABSENT:
        return is_absent(subject.value) == yaml_bool(argument, true) ||
               differs(match, argument, "absent: ", subject, 0);
    case RULE_SAME_AS:
    case RULE_DIFFERS_FROM:
        return compares(match, argument, rule == RULE_SAME_AS, subject);
    case RULE_MEMBERS:
        for (size_t i = 0; i < argument->count; i++)
            if (!holds(match, argument->items[i], member_of(&subject, argument->keys[i]->text.ptr)))
                return false;
        return true;
    default:
        return holds_for_items(match, rule, argument, subject);
    }
}

static bool holds(struct match *match, const struct yaml *matcher, struct subject subject)
{
    if (matcher->kind == YAML_SCALAR)
        return equals_scalar(match, matcher, subject);
    if (matcher->kind == YAML_LIST)
        return equals_list(match, matcher, subject);
    if (matcher->count == 0 && (!json_is_object(subject.value) || json_object_size(subject.value) > 0))
        return differs(match, matcher, "", subject, 0);
    for (size_t i = 0; i < matcher->count; i++) {
        const char *key = matcher->keys[i]->text.ptr;
        enum rule rule = rule_find(key);

        if (rule == RULE_NONE && !json_is_object(subject.value))
            return differs(match, matcher, "", subject, 0);
        if (rule == RULE_NONE ? !holds(match, matcher->items[i], member_of(&subject, key))
                              : !obeys(match, rule, matcher->items[i], subject))
            return false;
    }
    return true;
}

bool match_field(struct match *match, const struct yaml *matcher, const json_t *view, const char *field)
{
    struct subject subject = { .value = json_object_get(view, field), .key = field, .scale = 1 };

    if (shape_find(view_fields, field)->timed)
        subject.scale = match->time_scale;
    match->undecided = NULL;
    bool held = holds(match, matcher, subject);

    /* Under `not`, a pattern that gave up would otherwise pass. */
    return match->undecided
               ? differs(match, match->undecided, "an answer within PCRE2's limits from ", subject, 0)
               : held;
}
