/* The ABI between spelld and a metric plugin, for C11 and C++.
 *
 * A plugin is a shared library that defines spelld_plugin(). The table that it returns, and all
 * that the table points to, stay unchanged for as long as the process lives.
 *
 * - Nothing allocated on one side is freed on the other.
 * - What the host passes is valid only during the call, and is never null but for an instance.
 * - Any function may be called from any thread, and from many at once. None may throw or exit.
 * - A struct that has a size may gain fields at its end within one SPELLD_ABI_VERSION.
 *
 * SPDX-License-Identifier: MIT OR Apache-2.0
 */
#ifndef SPELLD_PLUGIN_H
#define SPELLD_PLUGIN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Changes whenever a plugin built before would be misread. */
#define SPELLD_ABI_VERSION 1u

/* How a call ended. Unless it is SPELLD_OK, the plugin says why in the message. */
typedef uint32_t spelld_status;
#define SPELLD_OK 0u
#define SPELLD_REFUSED 1u /* The input or a parameter is at fault. */
#define SPELLD_FAILED 2u  /* The metric is at fault. */

/* Which value of a score ranks candidates. */
#define SPELLD_ORDER_BY_SIMILARITY 0u /* The largest similarity comes first. */
#define SPELLD_ORDER_BY_DISTANCE 1u   /* The smallest distance comes first. */

/* A candidate's edits when no search counted them, as in a comparison. */
#define SPELLD_UNKNOWN_EDITS UINT32_MAX

#define SPELLD_MESSAGE_CAPACITY 256u

/* UTF-8, with no terminating NUL. */
typedef struct {
    const char *start;
    size_t len; /* In bytes. */
} spelld_text;

/* Initialises a spelld_text from a string literal. */
#define SPELLD_TEXT(literal) {"" literal, sizeof(literal) - 1}

/* The host's buffer for the reason why a call failed. */
typedef struct {
    char text[SPELLD_MESSAGE_CAPACITY]; /* UTF-8, ended by a NUL. */
} spelld_message;

typedef struct {
    spelld_text text;
    uint32_t edits;      /* From the typed word, or SPELLD_UNKNOWN_EDITS. */
    float log_frequency; /* The natural logarithm of its share of the dictionary's counts. */
} spelld_candidate;

typedef struct {
    size_t size;       /* Of this struct, as the host knows it. */
    spelld_text typed; /* The word to be corrected, or the first string of a comparison. */
    const spelld_candidate *candidates;
    size_t candidate_count;
} spelld_batch;

/* A NaN or a value out of range fails the request. For a pair on which the metric is not defined,
 * give similarity 0 and distance INFINITY. */
typedef struct {
    double similarity; /* From 0 to 1; larger is closer. */
    double distance;   /* At least 0, in the metric's own unit; 1 - similarity if it has none. */
} spelld_score;

/* Something that a request may set. */
typedef struct {
    spelld_text name; /* Spelled by the same rule as a metric's name. */
    spelld_text default_value;
    spelld_text description;
} spelld_parameter;

typedef struct {
    uint32_t size;      /* sizeof(spelld_metric) */
    uint32_t order;     /* A SPELLD_ORDER_ constant. */
    uint32_t max_chars; /* At least 1. The host refuses a string of more code points. */
    /* A promise that lets the search stop early: up to this many edits, a candidate with fewer
     * always ranks first. 0 promises only that an equal string does. */
    uint32_t ranks_by_edits_up_to;
    spelld_text name;                   /* 1 to 64 of a-z, 0-9, '-', '_' and '.'. */
    spelld_text version;                /* One line. */
    spelld_text description;            /* One line. */
    const spelld_parameter *parameters; /* May be null if there are none. */
    size_t parameter_count;
    /* Makes an instance from one value for each parameter, in the order declared. May be null if
     * there are no parameters: the instance is then null. */
    spelld_status (*create)(const spelld_text *values, void **instance, spelld_message *message);
    /* Frees an instance, after its last use. May be null. */
    void (*destroy)(void *instance);
    /* Writes one score for each candidate. Required. */
    spelld_status (*score)(const void *instance, const spelld_batch *batch, spelld_score *scores,
                           spelld_message *message);
} spelld_metric;

typedef struct {
    uint32_t abi_version; /* SPELLD_ABI_VERSION */
    uint32_t size;        /* sizeof(spelld_plugin_table) */
    const spelld_metric *const *metrics;
    size_t metric_count; /* At least 1. */
} spelld_plugin_table;

/* The one function that a plugin exports. */
__attribute__((visibility("default"))) const spelld_plugin_table *spelld_plugin(void);

#ifdef __cplusplus
}
#endif

#endif
