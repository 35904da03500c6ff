/* The growth rule's misses and false alarms, on other seeds than its unit test has. */
#include "../unit/service_model.h"

#include <stdio.h>

#define FIRST_SEED 1000000

static void quiet_row(model_shape shape, double noise, unsigned runs) {
    model_tally tally = model_try(shape, noise, FIRST_SEED, runs);
    printf("| %s | %.0f%% | %.1f%% | %.1f%% | %.3f%% | %.1f%% |\n", model_names[shape], 100 * noise,
           100.0 * tally.alarmed / runs, 100.0 * tally.late / runs,
           100.0 * tally.alarmed_surveys / tally.surveys, 100.0 * tally.rising_surveys / tally.surveys);
}

static void leak_row(model_shape shape, double noise, unsigned runs) {
    model_tally tally = model_try(shape, noise, FIRST_SEED, runs);
    printf("| %s | %.0f%% | %.1f%% | %.0f%% | %.1f%% | %.1f%% | %.2f |\n", model_names[shape], 100 * noise,
           100.0 * tally.late / runs, 100 * tally.filled_at_alarm / tally.alarmed,
           100.0 * tally.wrong_holder / tally.alarmed_surveys, 100 * tally.rate_error / tally.alarmed,
           (double)tally.onsets / tally.alarmed);
}

int main(int count, char **arguments) {
    unsigned runs = count > 1 ? (unsigned)strtoul(arguments[1], NULL, 10) : 500;
    printf("%u seeded services in each row.\n\n| no leak | noise | ever alarmed | alarmed after two cycles | "
           "surveys with an alarm | with `rising` |\n| --- | --- | --- | --- | --- | --- |\n",
           runs);
    for (model_shape shape = STEADY; shape < LEAK; shape++) {
        quiet_row(shape, 0.02, runs);
        quiet_row(shape, 0.05, runs);
    }
    printf("\n| leak | noise | missed by 3/4 of its time | mean time of the alarm | wrong or no holder | "
           "error of the last rate | times raised |\n| --- | --- | --- | --- | --- | --- | --- |\n");
    for (model_shape shape = LEAK; shape < MODEL_SHAPES; shape++) {
        leak_row(shape, 0.02, runs);
        leak_row(shape, 0.05, runs);
    }
    return 0;
}
