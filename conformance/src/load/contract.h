/* The contracts, and the clauses that they are made of. */
#pragma once

#include "common/yaml/yaml.h"
#include "result/harm.h"
#include "transport/transport.h"

#define CONTRACTS_FILE "conformance/contract/contracts.yaml"

enum level { LEVEL_NONE, LEVEL_SHOULD, LEVEL_MUST };

/* Each is ended by NULL; the first two are in the order of their enums. */
extern const char *const level_names[], *const dialect_names[], *const sdk_families[],
                                                                    *const language_names[];

struct contract {
    const char *name, *title;
    enum dialect dialect;
    const char **languages; /* ended by NULL; none means any */
};

struct contracts {
    struct contract *items;
    const char **names; /* ended by NULL */
    size_t count;
};

struct clause {
    const char *id, *area, *text, *source;
    bool sdk;           /* its levels are by SDK family */
    uint32_t anomalies; /* a bit for each enum anomaly that breaks it */
    bool indirect;      /* its cases look through a cell's output, but it is not about that output */
    const char
        *findings[HARM_COUNT]; /* what to say when it is broken with each harm, or with none; or NULL */
    const char **explains;     /* patterns of the clauses that fail when it does; ended by NULL */
    const struct yaml *levels, *node;
};

/* Reads CONTRACTS_FILE. Returns an error, or NULL. */
const char *contracts_load(struct arena *arena, struct contracts *contracts);
const struct contract *contracts_find(const struct contracts *contracts, const char *name);

/* Reads one item of an area file's `clauses`. */
const struct clause *clause_read(const struct yaml *area, const struct yaml *node,
                                 const struct contracts *contracts);
/* `family` is NULL on the wire. */
enum level clause_level(const struct clause *clause, const char *contract, const char *family);

/* The languages and features, but for those that start with x- or sdk-. */
extern const char *const feature_names[];
bool feature_exists(const char *name);
/* A list of them, ended by NULL. */
const char **features_read(struct arena *arena, const struct yaml *list);
/* Whether `names`, ended by NULL, has `name`. */
bool names_have(const char *const *names, const char *name);
