/* An edit distance for scanned text, in which shapes that look alike are cheap to exchange.
 *
 * It is the Wagner-Fischer table over code points, with one more kind of step: rewriting either
 * side of a confusion as the other. Time is the product of the two lengths.
 *
 * From the repository's root:
 *
 *   cc -O2 -shared -fPIC -I crates/plugin/include plugins/ocr/ocr.c -o target/release/libspelld_metric_ocr.so
 */
#include <stdbool.h>

#include <spelld_plugin.h>

#define MAX_CHARS 256
#define LONGEST_SHAPE 2
#define COUNT(array) (sizeof(array) / sizeof *(array))

/* Any other edit costs 1. */
static const double CONFUSION_COST = 0.25;

static const char CONFUSIONS[][2][LONGEST_SHAPE + 1] = {
    {"rn", "m"}, {"cl", "d"}, {"vv", "w"}, {"ri", "n"}, {"li", "h"}, {"ii", "u"}, {"0", "o"},
    {"0", "O"},  {"1", "l"},  {"1", "i"},  {"1", "I"},  {"l", "I"},  {"l", "i"},  {"5", "s"},
    {"5", "S"},  {"8", "b"},  {"8", "B"},  {"2", "z"},  {"2", "Z"},  {"c", "e"},
};

typedef struct {
    uint32_t chars[MAX_CHARS];
    size_t len;
} word;

/* The host sends valid UTF-8 of at most MAX_CHARS characters. A character's bytes packed together
 * compare as well as its code point would. */
static void decode(spelld_text text, word *out) {
    out->len = 0;
    for (size_t i = 0; i < text.len; i++) {
        unsigned char byte = (unsigned char)text.start[i];
        if ((byte & 0xC0) == 0x80) {
            out->chars[out->len - 1] = out->chars[out->len - 1] << 8 | byte;
        } else {
            out->chars[out->len++] = byte;
        }
    }
}

static size_t shape_length(const char *shape) { return shape[1] ? 2 : 1; }

/* Whether the first `end` characters of `w` end with `shape`. */
static bool ends_with(const word *w, size_t end, const char *shape) {
    size_t len = shape_length(shape);
    return len <= end && w->chars[end - len] == (uint32_t)shape[0] &&
           w->chars[end - 1] == (uint32_t)shape[len - 1];
}

static double least(double a, double b) { return a < b ? a : b; }

static double distance(const word *a, const word *b) {
    /* A step reaches back LONGEST_SHAPE rows at most. */
    double rows[LONGEST_SHAPE + 1][MAX_CHARS + 1];
#define ROW(i) rows[(i) % COUNT(rows)]
    for (size_t j = 0; j <= b->len; j++) {
        ROW(0)[j] = (double)j;
    }
    for (size_t i = 1; i <= a->len; i++) {
        /* The confusions that end here in `a`, each as its shape there and its shape in `b`. */
        const char *from[2 * COUNT(CONFUSIONS)], *to[2 * COUNT(CONFUSIONS)];
        size_t found = 0;
        for (size_t c = 0; c < COUNT(CONFUSIONS); c++) {
            for (size_t side = 0; side < 2; side++) {
                if (ends_with(a, i, CONFUSIONS[c][side])) {
                    from[found] = CONFUSIONS[c][side];
                    to[found++] = CONFUSIONS[c][1 - side];
                }
            }
        }
        ROW(i)[0] = (double)i;
        for (size_t j = 1; j <= b->len; j++) {
            double best = ROW(i - 1)[j - 1] + (a->chars[i - 1] != b->chars[j - 1]);
            best = least(best, least(ROW(i - 1)[j], ROW(i)[j - 1]) + 1);
            for (size_t c = 0; c < found; c++) {
                if (ends_with(b, j, to[c])) {
                    double before = ROW(i - shape_length(from[c]))[j - shape_length(to[c])];
                    best = least(best, before + CONFUSION_COST);
                }
            }
            ROW(i)[j] = best;
        }
    }
    return ROW(a->len)[b->len];
#undef ROW
}

static spelld_status score(const void *instance, const spelld_batch *batch, spelld_score *scores,
                           spelld_message *message) {
    (void)instance;
    (void)message;
    word typed, candidate;
    decode(batch->typed, &typed);
    for (size_t i = 0; i < batch->candidate_count; i++) {
        decode(batch->candidates[i].text, &candidate);
        double longer = (double)(typed.len > candidate.len ? typed.len : candidate.len);
        scores[i].distance = distance(&typed, &candidate);
        scores[i].similarity = longer == 0 ? 1 : (longer - scores[i].distance) / longer;
    }
    return SPELLD_OK;
}

static const spelld_metric OCR = {
    .size = sizeof(spelld_metric),
    .order = SPELLD_ORDER_BY_DISTANCE,
    .max_chars = MAX_CHARS,
    .name = SPELLD_TEXT("ocr"),
    .version = SPELLD_TEXT("0.1.0"),
    .description = SPELLD_TEXT("Edit distance in which look-alikes, such as rn and m, are cheap."),
    .score = score,
};

const spelld_plugin_table *spelld_plugin(void) {
    static const spelld_metric *const metrics[] = {&OCR};
    static const spelld_plugin_table table = {
        .abi_version = SPELLD_ABI_VERSION,
        .size = sizeof(spelld_plugin_table),
        .metrics = metrics,
        .metric_count = COUNT(metrics),
    };
    return &table;
}
