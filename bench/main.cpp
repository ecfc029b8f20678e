#include "campaign.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <getopt.h>

namespace
{
constexpr struct Section {
    const char *name;
    void (*run)(Campaign &);
    bool by_default;
    const char *summary;
} all_sections[] = {
    {"frames", sections::frames, true, "build plus the whole answer, beside the peers"},
    {"singles", sections::singles, true, "one query at a time, beside the peers"},
    {"files", sections::files, true, "frames on the CSV files given"},
    {"scaling", sections::scaling, true, "growth, threads, p95, allocations and memory"},
    {"crowds", sections::crowds, true, "crowd steps, up to two million agents"},
    {"updates", sections::updates, true, "moves against rebuilds, aging, and the hybrid"},
    {"variants", sections::variants, true, "hard cases for nearest, straddle options, doubles"},
    {"defaults", sections::defaults, true, "the default structure against explicit choices"},
    {"limits", sections::limits, true, "the distance from this machine's bandwidth and peak rate"},
    {"cliffs", sections::cliffs, false, "every query on the inputs that break spatial indexes"},
    {"matrix", sections::matrix, false, "every query and update, every way, by gap to the goal"},
};

void print_help()
{
    std::puts("usage: closeby_bench [OPTION]... [SECTION]... [FILE.csv[:RADIUS[:K]]]...\n\n"
              "With no section, all but cliffs and matrix run, or only files if any are given.");
    for (const Section &section : all_sections)
        fmt::print("  {:<10}{}\n", section.name, section.summary);
    std::puts(R"(
  -r, --row TEXT        only rows whose label holds TEXT; if repeated, all of them
  -s, --seconds S       the time budget of a row
  -n, --no-peers        closeby alone
      --simd NAME       at most scalar, sse2, avx2, avx512 or neon
      --structure NAME  auto, grid, tree or scan
      --cell-size SIZE  of the grid
      --capacity N      of the tree's cells
      --threads N       for closeby and the peers
      --seed N          other scenes from the same recipes
      --top N           the rows to print of defaults and matrix (10)
      --full            the matrix's whole product, which takes most of an hour
      --must-finish     count a run that is cut off as failed

The exit status is 1 if a run fails or answers differ, and 0 if targets are only missed.)");
}

template <class Number> Number parse(const char *option, Number least, Number most)
{
    Number value{};
    const char *end = optarg + std::strlen(optarg);
    auto [stop, error] = std::from_chars(optarg, end, value);
    if (stop != end || error != std::errc() || !(value >= least && value <= most))
        throw std::runtime_error(fmt::format("--{} takes a number from {} to {}, not '{}'", option,
                                             least, most, optarg));
    return value;
}

uint32_t choose(const char *option, std::span<const char *const> names)
{
    auto found = std::ranges::find(names, std::string(optarg));
    if (found == names.end())
        throw std::runtime_error(
            fmt::format("--{} has no choice '{}'; see --help", option, optarg));
    return found - names.begin();
}

/// Returns false if there is nothing more to do.
bool read_options(int count, char **arguments, Campaign &campaign)
{
    enum { simd = 256, structure, cell_size, capacity, threads, seed, top, full, must_finish };
    const option options[] = {{"row", 1, nullptr, 'r'},
                              {"seconds", 1, nullptr, 's'},
                              {"no-peers", 0, nullptr, 'n'},
                              {"help", 0, nullptr, 'h'},
                              {"simd", 1, nullptr, simd},
                              {"structure", 1, nullptr, structure},
                              {"cell-size", 1, nullptr, cell_size},
                              {"capacity", 1, nullptr, capacity},
                              {"threads", 1, nullptr, threads},
                              {"seed", 1, nullptr, seed},
                              {"top", 1, nullptr, top},
                              {"full", 0, nullptr, full},
                              {"must-finish", 0, nullptr, must_finish},
                              {}};
    for (;;)
        switch (getopt_long(count, arguments, "r:s:nh", options, nullptr)) {
        case -1:
            return true;
        case 'h':
            print_help();
            return false;
        case 'r':
            campaign.filters.emplace_back(optarg);
            break;
        case 's':
            campaign.seconds = parse("seconds", 0.0, 3600.0);
            break;
        case 'n':
            campaign.with_peers = false;
            break;
        case simd:
            campaign.setup.simd = choose("simd", simd_names);
            break;
        case structure:
            campaign.setup.structure = choose("structure", {structure_names, CLOSEBY_HYBRID});
            break;
        case cell_size:
            campaign.setup.cell_size = parse("cell-size", 0.0, CLOSEBY_MAX_COORDINATE);
            break;
        case capacity:
            campaign.setup.capacity = parse("capacity", 0U, CLOSEBY_MAX_ITEMS);
            break;
        case threads:
            campaign.setup.threads = parse("threads", 1, CLOSEBY_MAX_THREADS);
            break;
        case seed:
            campaign.seed = parse<uint64_t>("seed", 0, UINT64_MAX);
            break;
        case top:
            campaign.top = parse<size_t>("top", 0, 1'000'000);
            break;
        case full:
            campaign.full = true;
            break;
        case must_finish:
            campaign.must_finish = true;
            break;
        default:
            throw std::runtime_error("see --help");
        }
}

int run(int count, char **arguments)
{
    Campaign campaign;
    if (!read_options(count, arguments, campaign))
        return 0;

    std::vector<Section> chosen;
    for (const std::string word : std::span(arguments + optind, arguments + count)) {
        const Section *section = std::ranges::find(all_sections, word, &Section::name);
        if (section != std::end(all_sections))
            chosen.push_back(*section);
        else if (word.find(".csv") != std::string::npos)
            campaign.files.push_back(word);
        else
            throw std::runtime_error("'" + word + "' is no section and no CSV file; see --help");
    }
    if (!campaign.files.empty() && !std::ranges::count(chosen, &sections::files, &Section::run))
        chosen.push_back(*std::ranges::find(all_sections, &sections::files, &Section::run));
    if (chosen.empty())
        std::ranges::copy_if(all_sections, std::back_inserter(chosen), &Section::by_default);

    fmt::print(stderr, "closeby {} with {}\n\n", closeby_version(),
               simd_names[simd_in_use(campaign.setup.simd)]);
    for (const Section &section : chosen)
        section.run(campaign);
    if (campaign.rows_run == 0)
        throw std::runtime_error("no row was selected");
    return campaign.failures ? 1 : 0;
}
} // namespace

int main(int count, char **arguments)
{
    try {
        return run(count, arguments);
    } catch (const std::exception &error) {
        fmt::print(stderr, "closeby_bench: {}\n", error.what());
        return 2;
    }
}
