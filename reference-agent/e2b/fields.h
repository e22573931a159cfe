/* Reads the fields of a JSON body and keeps the first problem. Null counts as absent. */
#pragma once

#include "common/json.h"
#include "core/vars.h"

struct problem {
    int status;        /* 0 for none; 422 for the wrong shape, 400 for a bad value */
    const char *type;  /* of a 422, by pydantic's names, such as "string_type" */
    const char *field; /* NULL for the body itself */
    const char *message;
};

/* A new reference to the body, or NULL with a problem if it is no JSON object. */
json_t *fields_parse(struct str body, struct problem *problem);
/* Notes a problem, unless there is one already. */
void fields_refuse(struct problem *problem, int status, const char *type, const char *field,
                   const char *message);

/* Empty if absent. */
struct str field_string(const json_t *object, const char *key, struct problem *problem);
/* 0 if absent. */
uint32_t field_uint32(const json_t *object, const char *key, struct problem *problem);
/* A number of seconds, in milliseconds; only 0 gives 0. `absent_ms` if absent. */
uint64_t field_seconds(const json_t *object, const char *key, uint64_t absent_ms, struct problem *problem);
/* Lays an object of strings over `vars`. */
void field_vars(const json_t *object, const char *key, struct vars *vars, struct problem *problem);
/* The same for the object itself. `key` only names it. */
void fields_as_vars(json_t *object, const char *key, struct vars *vars, struct problem *problem);

/* "FIELD: MESSAGE", for the caller to free. */
char *problem_text(const struct problem *problem);
