/* SPDX-License-Identifier: GPL-2.0 */
/* The integer types and small macros that every file uses. */
#pragma once

#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef int8_t s8;
typedef int16_t s16;
typedef int32_t s32;
typedef int64_t s64;

#define KB ((size_t)1 << 10)
#define MB ((size_t)1 << 20)

#define NSEC_PER_USEC UINT64_C(1000)
#define NSEC_PER_MSEC UINT64_C(1000000)
#define NSEC_PER_SEC UINT64_C(1000000000)

#define likely(x) __builtin_expect(!!(x), 1)
#define unlikely(x) __builtin_expect(!!(x), 0)

#define __printf(format_arg, first_arg) __attribute__((format(printf, format_arg, first_arg)))
#define __must_check __attribute__((warn_unused_result))
#define __maybe_unused __attribute__((unused))
#define __noinline __attribute__((noinline))
#define __noreturn __attribute__((noreturn))
#define __packed __attribute__((packed))
#define __fallthrough __attribute__((fallthrough))

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
#define BIT(n) (UINT64_C(1) << (n))
#define container_of(ptr, type, member) ((type *)(void *)((char *)(ptr)-offsetof(type, member)))

/* `to` is a power of two. */
#define ALIGN_UP(x, to) (((x) + (to)-1) & ~((typeof(x))(to)-1))
#define ALIGN_DOWN(x, to) ((x) & ~((typeof(x))(to)-1))

#define PASTE_(a, b) a##b
#define PASTE(a, b) PASTE_(a, b)

/* Fresh names let min() and max() nest without shadowing. */
#define PICK_(op, a, b, a_, b_)                       \
	({                                            \
		typeof((a) + (b)) a_ = (a), b_ = (b); \
		a_ op b_ ? a_ : b_;                   \
	})
#define min(a, b) PICK_(<, a, b, PASTE(a_, __COUNTER__), PASTE(b_, __COUNTER__))
#define max(a, b) PICK_(>, a, b, PASTE(a_, __COUNTER__), PASTE(b_, __COUNTER__))

#define swap(a, b)                        \
	do {                              \
		typeof(a) swapped_ = (a); \
		(a) = (b);                \
		(b) = swapped_;           \
	} while (0)

/* The result that a qsort() comparison wants: -1, 0 or 1. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define array__for_each(item, array) \
	for (typeof(&(array)[0]) item = (array); item < (array) + ARRAY_SIZE(array); item++)

/* Calls fn(&variable) when the variable leaves its scope. */
#define __cleanup(fn) __attribute__((cleanup(fn)))

/* From `void x__put(struct x *)`, which accepts NULL, makes x__putp for use with __cleanup(). */
#define DEFINE_CLEANUP(type, fn)             \
	static inline void fn##p(type **ptr) \
	{                                    \
		fn(*ptr);                    \
	}

/* Moves a pointer out of a variable, so that its cleanup finds nothing to release. */
#define take(ptr)                           \
	({                                  \
		typeof(ptr) taken_ = (ptr); \
		(ptr) = NULL;               \
		taken_;                     \
	})
