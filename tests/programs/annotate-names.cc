// SPDX-License-Identifier: GPL-2.0
/* Page faults in an inlined operator of a template. */
namespace space
{
template <typename Item, int size> struct Pages {
	volatile Item items[size];

	__attribute__((always_inline)) void operator<<(int index)
	{
		items[index] = 1;
	}
};

static Pages<char, 1 << 20> pages;

void fill(int size)
{
	for (int i = 0; i < size; i += 4096)
		pages << i;
}
} // namespace space

int main()
{
	space::fill(1 << 20);
}
