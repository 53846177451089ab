#include "core/base/parallel.h"

#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_invoke.h>
#include <oneapi/tbb/task_arena.h>

#include <QScopedValueRollback>
#include <future>

#include "core/base/progress.h"

namespace sinew {
namespace {

thread_local Progress* progressAlone = nullptr;

}  // namespace

#if defined(__has_feature) && __has_feature(thread_sanitizer)

// ThreadSanitizer cannot see how a TBB that was built without it orders its tasks, and would report every one.
void parallelRanges(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body) {
    const size_t pieces =
        std::min<size_t>(tbb::this_task_arena::max_concurrency() == 1 ? 1 : 3, 1 + count / (grain + 1));
    std::vector<std::future<void>> others;
    for (size_t piece = 1; piece < pieces; ++piece)
        others.push_back(std::async(std::launch::async, body, count * piece / pieces, count * (piece + 1) / pieces));
    body(0, count / pieces);
    for (std::future<void>& other : others) other.get();
}

void parallelBoth(const std::function<void()>& first, const std::function<void()>& second) {
    parallelRanges(2, 1, [&](size_t begin, size_t end) {
        if (begin == 0) first();
        if (end == 2) second();
    });
}

#else

// Isolation keeps a waiting thread from taking up unrelated work while it holds a lock or scratch space.
// A context of its own keeps a loop whole when an outer one is cancelled, as its result may be kept in a Lazy.

void parallelRanges(size_t count, size_t grain, const std::function<void(size_t, size_t)>& body) {
    if (count <= grain) {
        body(0, count);
        return;
    }
    if (progressAlone != nullptr) {
        for (size_t begin = 0; begin < count; begin += grain) {
            progressAlone->reach(progressAlone->fraction());
            body(begin, std::min(begin + grain, count));
        }
        return;
    }
    tbb::task_group_context own(tbb::task_group_context::isolated);
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_for(
            tbb::blocked_range<size_t>(0, count, grain),
            [&](const tbb::blocked_range<size_t>& range) { body(range.begin(), range.end()); }, own);
    });
}

void parallelBoth(const std::function<void()>& first, const std::function<void()>& second) {
    tbb::task_group_context own(tbb::task_group_context::isolated);
    tbb::this_task_arena::isolate([&] { tbb::parallel_invoke(first, second, own); });
}

#endif

void onThisThreadAlone(Progress& progress, const std::function<void()>& job) {
    const QScopedValueRollback watching(progressAlone, &progress);
    tbb::task_arena(1).execute(job);
}

}  // namespace sinew
