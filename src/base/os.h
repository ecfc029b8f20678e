// What the pool needs from the operating system, in one spelling for Win32 and POSIX.
#ifndef CLOSEBY_BASE_OS_H
#define CLOSEBY_BASE_OS_H

#include "base/compiler.h"

// clang-format off
#if defined(_WIN32)

#ifndef WIN32_LEAN_AND_MEAN
#define WIN32_LEAN_AND_MEAN
#endif
#include <windows.h>

#include <process.h>

/// All operations on it are sequentially consistent.
typedef volatile LONG os_atomic;

#if defined(CB_X86)
static inline uint32_t os_load(os_atomic *at) { return (uint32_t)*at; }
#else
static inline uint32_t os_load(os_atomic *at) { return (uint32_t)InterlockedOr(at, 0); }
#endif
/// These return the value from before.
static inline uint32_t os_exchange(os_atomic *at, uint32_t value) { return (uint32_t)InterlockedExchange(at, (LONG)value); }
static inline uint32_t os_decrement(os_atomic *at) { return (uint32_t)InterlockedDecrement(at) + 1; }
static inline bool os_replace(os_atomic *at, uint32_t old, uint32_t value) { return InterlockedCompareExchange(at, (LONG)value, (LONG)old) == (LONG)old; }
static inline void os_relax(void) { YieldProcessor(); }

/// A lock and a condition to wait for under it.
typedef struct os_monitor { SRWLOCK lock; CONDITION_VARIABLE condition; } os_monitor;

static inline void os_monitor_init(os_monitor *monitor) { *monitor = (os_monitor){SRWLOCK_INIT, CONDITION_VARIABLE_INIT}; }
static inline void os_monitor_free(os_monitor *monitor) { (void)monitor; }
static inline void os_lock(os_monitor *monitor) { AcquireSRWLockExclusive(&monitor->lock); }
static inline void os_unlock(os_monitor *monitor) { ReleaseSRWLockExclusive(&monitor->lock); }
static inline void os_wait(os_monitor *monitor) { SleepConditionVariableSRW(&monitor->condition, &monitor->lock, INFINITE, 0); }
static inline void os_wake_all(os_monitor *monitor) { WakeAllConditionVariable(&monitor->condition); }
static inline int64_t os_process(void) { return GetCurrentProcessId(); }
// clang-format on

typedef HANDLE os_thread;
/// A thread's function returns this type, and the value 0.
#define OS_THREAD_RESULT unsigned __stdcall

static inline bool os_start(os_thread *thread, _beginthreadex_proc_type function, void *argument)
{
    *thread = (HANDLE)_beginthreadex(NULL, 0, function, argument, 0, NULL);
    return *thread != NULL;
}

static inline void os_join(os_thread thread)
{
    WaitForSingleObject(thread, INFINITE);
    CloseHandle(thread);
}

static inline int64_t os_microseconds(void)
{
    LARGE_INTEGER ticks, per_second;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&per_second);
    return (int64_t)((double)ticks.QuadPart * 1e6 / (double)per_second.QuadPart);
}

static inline long os_cores(void)
{
    DWORD_PTR allowed, present;
    long count = 0;
    if (GetProcessAffinityMask(GetCurrentProcess(), &allowed, &present))
        for (; allowed; allowed &= allowed - 1)
            count++;
    // The mask is empty in a process that spans several processor groups.
    return count ? count : (long)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

#else

#include <pthread.h>
#include <sched.h>
#include <time.h>
#include <unistd.h>

// clang-format off
typedef uint32_t os_atomic;

static inline uint32_t os_load(os_atomic *at) { return __atomic_load_n(at, __ATOMIC_SEQ_CST); }
static inline uint32_t os_exchange(os_atomic *at, uint32_t value) { return __atomic_exchange_n(at, value, __ATOMIC_SEQ_CST); }
static inline uint32_t os_decrement(os_atomic *at) { return __atomic_fetch_sub(at, 1, __ATOMIC_SEQ_CST); }
static inline bool os_replace(os_atomic *at, uint32_t old, uint32_t value) { return __sync_bool_compare_and_swap(at, old, value); }

typedef struct os_monitor { pthread_mutex_t lock; pthread_cond_t condition; } os_monitor;

static inline void os_monitor_init(os_monitor *monitor) { *monitor = (os_monitor){PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER}; }
static inline void os_monitor_free(os_monitor *monitor) { pthread_cond_destroy(&monitor->condition); pthread_mutex_destroy(&monitor->lock); }
static inline void os_lock(os_monitor *monitor) { pthread_mutex_lock(&monitor->lock); }
static inline void os_unlock(os_monitor *monitor) { pthread_mutex_unlock(&monitor->lock); }
static inline void os_wait(os_monitor *monitor) { pthread_cond_wait(&monitor->condition, &monitor->lock); }
static inline void os_wake_all(os_monitor *monitor) { pthread_cond_broadcast(&monitor->condition); }
static inline int64_t os_process(void) { return getpid(); }
// clang-format on

static inline void os_relax(void)
{
#if defined(CB_X86)
    __builtin_ia32_pause();
#elif defined(CB_ARM)
    __asm__ __volatile__("yield");
#endif
}

typedef pthread_t os_thread;
#define OS_THREAD_RESULT void *

static inline bool os_start(os_thread *thread, void *(*function)(void *), void *argument)
{
    return pthread_create(thread, NULL, function, argument) == 0;
}

static inline void os_join(os_thread thread)
{
    pthread_join(thread, NULL);
}

static inline int64_t os_microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static inline long os_cores(void)
{
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    return sysconf(_SC_NPROCESSORS_ONLN);
}

#endif

#endif
