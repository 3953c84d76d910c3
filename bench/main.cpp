// The main program of every benchmark: KERNEL [-p] [-c OPENCL.so] [ROUNDS [PEER...]]
// It checks the CUDA result against each peer's, times all in turns, and prints "contestant seconds" lines.
// A peer is an ISPC library. With -c it is an OpenCL source, and the CUDA side runs once and is not timed.
// With -p it prints "ready" and waits for a line before each round, so that two processes can take turns.
#include "check.h"
#include "contest.h"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <err.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <string>
#include <thread>

namespace
{

constexpr int DEFAULT_ROUNDS = 5;
constexpr int RUNS_PER_TURN = 3;                // all but the first find warm caches and waking workers
constexpr std::chrono::milliseconds SETTLE{20}; // for the last contestant's workers to go idle

struct Contestant {
    const char *name;
    std::function<void()> run;
    double best_seconds = INFINITY;
};

struct Options {
    bool paced = false;
    const char *opencl = nullptr;
    int rounds = DEFAULT_ROUNDS;
    std::vector<const char *> peers;
};

Options parse_options(int argc, char **argv)
{
    Options options;
    int option;
    while ((option = getopt(argc, argv, "pc:")) == 'p' || option == 'c') {
        if (option == 'p')
            options.paced = true;
        else
            options.opencl = optarg;
    }
    if (optind < argc)
        options.rounds = std::atoi(argv[optind++]);
    if (option != -1 || options.rounds < 1)
        errx(EXIT_FAILURE, "usage: %s [-p] [-c OPENCL.so] [ROUNDS [PEER...]], with at least one round",
             argv[0]);
    options.peers.assign(argv + optind, argv + argc);
    return options;
}

void *load(const char *path, const char *name)
{
    void *library = dlopen(path, RTLD_NOW);
    void *symbol = library ? dlsym(library, name) : nullptr;
    if (!symbol)
        errx(EXIT_FAILURE, "%s", dlerror());
    return symbol;
}

std::vector<Contestant> load_peers(const Contest &contest, const Options &options)
{
    std::vector<Contestant> peers;
    for (const char *path : options.peers) {
        if (!options.opencl) {
            peers.push_back({path, [&contest, peer = Peer{load(path, "run")}] { contest.ispc(peer); }});
            continue;
        }
        OpenCl *cl = reinterpret_cast<OpenCl *(*)(const char *)>(load(options.opencl, "build_program"))(path);
        for (auto [name, form] : {std::pair{"ported", contest.ported}, {"tuned", contest.tuned}})
            peers.push_back({name, [cl, launch = form] {
                                 launch(*cl);
                                 cl->finish();
                             }});
    }
    return peers;
}

std::string cuda_result(const Output &output)
{
    std::string result(output.array.bytes, 0);
    check(cudaMemcpy(result.data(), output.array.device, result.size(), cudaMemcpyDeviceToHost));
    return result;
}

// Equal digests show that two engines gave the same bits.
void print_facts(const Contest &contest)
{
    size_t digest = 0;
    for (const Output &output : contest.outputs)
        digest = digest * 31 + std::hash<std::string>()(cuda_result(output));
    std::printf("digest %zx\nworking_set %zu\n", digest, contest.working_set);
    std::printf("peak %s\namount %.0f\nstreaming %d\n", contest.bound.peak, contest.bound.amount,
                contest.bound.streaming);
}

void wait_for_turn()
{
    std::cout << "ready" << std::endl;
    if (std::string line; !std::getline(std::cin, line))
        std::exit(EXIT_FAILURE);
}

void compare(const Output &output, const char *peer)
{
    std::string result = cuda_result(output);

    double largest = 0;
    for (size_t i = 0; i < output.count; i++)
        largest = std::max(largest, std::abs(output.element(output.array.host, i)));

    size_t wrong = 0;
    size_t first_wrong = 0;
    for (size_t i = 0; i < output.count; i++) {
        double error = std::abs(output.element(result.data(), i) - output.element(output.array.host, i));
        bool close = std::isfinite(error) && error <= output.tolerance.error * largest;
        if (!close && wrong++ == 0)
            first_wrong = i;
    }
    if (wrong > output.tolerance.outliers * output.count)
        errx(EXIT_FAILURE, "%zu of %zu results differ; element %zu is %.9g in CUDA and %.9g in %s", wrong,
             output.count, first_wrong, output.element(result.data(), first_wrong),
             output.element(output.array.host, first_wrong), peer);
}

void verify(const Contest &contest, const Contestant &peer)
{
    for (const Output &output : contest.outputs)
        std::memcpy(output.array.host, output.first_contents.data(), output.first_contents.size());
    peer.run();
    for (const Output &output : contest.outputs)
        compare(output, peer.name);
}

void take_turn(Contestant &contestant)
{
    std::this_thread::sleep_for(SETTLE);
    for (int i = 0; i < RUNS_PER_TURN; i++) {
        auto start = std::chrono::steady_clock::now();
        contestant.run();
        std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
        contestant.best_seconds = std::min(contestant.best_seconds, elapsed.count());
    }
}

} // namespace

int main(int argc, char **argv)
{
    Options options = parse_options(argc, argv);
    Contest contest;
    describe(contest);
    auto launch_and_wait = [&] {
        contest.cuda();
        check(cudaGetLastError());
        check(cudaDeviceSynchronize());
    };
    launch_and_wait(); // compiles the kernel, and leaves the result to verify
    print_facts(contest);

    std::vector<Contestant> contestants = load_peers(contest, options);
    for (const Contestant &peer : contestants)
        verify(contest, peer);
    if (!options.opencl)
        contestants.insert(contestants.begin(), {"cuda", launch_and_wait});
    for (int round = 0; round < options.rounds; round++) {
        if (options.paced)
            wait_for_turn();
        for (Contestant &contestant : contestants)
            take_turn(contestant);
    }
    if (options.paced)
        wait_for_turn(); // freeing the arrays must not disturb the other process's last round
    for (const Contestant &contestant : contestants)
        std::printf("%s %.9f\n", contestant.name, contestant.best_seconds);
}
