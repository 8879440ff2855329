/* Usage: speed MAP X Y Z. Finds routes between random places that the point leads to, and copies out their corners.
 * Prints the nanoseconds of one query in the quickest round, and how many corners there were in all. */
#define _POSIX_C_SOURCE 199309L
#include <navcore.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { PLACES = 1000, ROUNDS = 40, CORNERS = 1024 };

static void check(navCode code) {
    if (code != navCode_Ok) {
        fprintf(stderr, "error: %s\n", navGetError());
        exit(1);
    }
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

int main(int count, char **arguments) {
    if (count != 5) return 2;
    navMapDef mapDef = navDefaultMapDef();
    mapDef.path = arguments[1];
    navSearchDef searchDef = navDefaultSearchDef();
    check(navCreateMap(&mapDef, &searchDef.map));
    navSearchId search;
    check(navCreateSearch(&searchDef, &search));

    static navVec3 places[PLACES], corners[CORNERS];
    navVec3 centre = {strtof(arguments[2], NULL), strtof(arguments[3], NULL), strtof(arguments[4], NULL)};
    for (uint64_t seed = 0; seed < PLACES; seed++) check(navSearch_RandomPlace(search, centre, 1000, seed, &places[seed]));

    double least = 1e300;
    size_t total = 0, found;
    for (int round = 0; round < ROUNDS; round++) {
        double began = now();
        for (int i = 1; i < PLACES; i++) {
            if (navSearch_Find(search, places[i - 1], places[i]) != navCode_Ok) continue;
            check(navSearch_GetCorners(search, corners, CORNERS, &found));
            total += found;
        }
        double took = now() - began;
        if (took < least) least = took;
    }
    printf("%.0f %zu\n", least / (PLACES - 1), total);
    return 0;
}
