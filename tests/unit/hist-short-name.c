// SPDX-License-Identifier: GPL-2.0
#include "lib/alloc.h"
#include "tests/test.h"
#include "util/hist/short-name.h"

TEST(short_names, "flamegraph, annotate: a short name is a name without types")
{
	static const char *const cases[][2] = {
		{ "main", "main" },
		{ "plain(int)", "plain(int)" },
		{ "void std::sort<int*, std::less<void> >(int*, int*)", "std::sort" },
		{ "std::pair<int, int> const& (anonymous namespace)::pick(int) [clone .isra.0]", "pick" },
		{ "std::function<double (int&)>::operator()(int&) const", "std::function::operator()" },
		{ "bool std::operator< <char>(char const&, char const&)", "std::operator<" },
		{ "auto std::operator<=><int, unsigned long>(int, long)", "std::operator<=>" },
		{ "Box<int>::operator->() const &", "Box::operator->" },
		{ "Pool::operator new(unsigned long)", "Pool::operator new" },
		{ "call<int, main(int)::<lambda(auto:1&)>&>", "call" },
		{ "A::f() const::{lambda(int)#1}::operator()(int) const", "A::f::{lambda#1}::operator()" },
		{ "<alloc::vec::Vec<T> as core::ops::Drop>::drop",
		  "<alloc::vec::Vec as core::ops::Drop>::drop" },
		{ "never::closed<int", "never::closed<int" },
	};

	array__for_each(each, cases) {
		char *caption __free = short_name__of((*each)[0]);

		CHECK_STR(caption, (*each)[1]);
	}
}
