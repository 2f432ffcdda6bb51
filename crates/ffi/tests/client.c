// Uses every function of the library. Usage: client MAP. Exits with 0 if all checks pass.

#undef NDEBUG
#include <assert.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#include "wayline.h"

#define POINTS "\"coordinates\": [[24.941, 60.166], [24.952, 60.1741]]"
#define THREAD_COUNT 4

static void assert_reply(const WaylineMap *map, const char *request, const char *expected) {
    char *reply = wayline_request(map, request);
    if (!strstr(reply, expected)) {
        fprintf(stderr, "%s\nlacks %s:\n%s\n", request, expected, reply);
        assert(0);
    }
    wayline_free(reply);
}

static void *send_requests(void *map) {
    assert_reply(map, "{" POINTS "}", "\"code\":\"Ok\"");
    assert_reply(map, "{" POINTS ", \"voice_instructions\": true, \"language\": \"de\"}", "Ziel erreicht");
    assert_reply(map, "{" POINTS ", \"service\": \"table\", \"height\": 3}", "\"durations\"");
    assert_reply(map, "{" POINTS ", \"profile\": \"truck\"}", "\"routes\"");
    return NULL;
}

int main(int argument_count, char **arguments) {
    assert(argument_count == 2 && strchr(wayline_version(), '.'));
    char *error;
    assert(!wayline_open("missing.wayline", &error) && strstr(error, "missing.wayline"));
    wayline_free(error);
    assert(!wayline_open(NULL, NULL) && !wayline_open(arguments[0], NULL));

    WaylineMap *map = wayline_open(arguments[1], &error);
    assert(map && !error);
    pthread_t threads[THREAD_COUNT];
    for (int index = 0; index < THREAD_COUNT; index++) {
        pthread_create(&threads[index], NULL, send_requests, map);
    }
    for (int index = 0; index < THREAD_COUNT; index++) {
        pthread_join(threads[index], NULL);
    }

    assert_reply(map, NULL, "NULL");
    assert_reply(NULL, "{}", "NULL");
    assert_reply(map, "\xff{", "malformed");
    assert_reply(map, "{" POINTS ", \"service\": \"fly\"}", "InvalidService");
    assert_reply(map, "{\"coordinates\": [[0, 0], [1, 1]]}", "NoSegment");
    wayline_close(map);
    wayline_close(NULL);
    wayline_free(NULL);
    return 0;
}
