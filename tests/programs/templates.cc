// SPDX-License-Identifier: GPL-2.0
/*
 * A load whose time is spent in deeply inlined templates. Its argument is the CPU seconds to run for.
 * -DWITHOUT_REGEX leaves out the part that takes longest to compile.
 */
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <functional>
#include <map>
#include <memory>
#include <numeric>
#include <queue>
#include <random>
#include <regex>
#include <string>
#include <tuple>
#include <unordered_map>
#include <variant>
#include <vector>

namespace shop
{

struct Order {
	std::string customer;
	int quantity;
	double price;

	bool operator<(const Order &other) const
	{
		return std::tie(customer, quantity, price) <
		       std::tie(other.customer, other.quantity, other.price);
	}
};

class Ledger
{
public:
	Ledger(std::mt19937 &random, size_t size)
	{
		std::uniform_int_distribution<int> customer(0, 300), quantity(1, 50);
		std::exponential_distribution<double> price(0.1);

		std::generate_n(std::back_inserter(orders), size, [&] {
			return Order{ "customer" + std::to_string(customer(random)), quantity(random),
				      price(random) };
		});
	}

	template <typename Map> __attribute__((noinline)) double best_total() const
	{
		Map totals;

		for (const auto &[customer, quantity, price] : orders)
			totals[customer] += quantity * price;
		return std::max_element(totals.begin(), totals.end(),
					[](const auto &a, const auto &b) { return a.second < b.second; })
			->second;
	}

	__attribute__((noinline)) double median_price()
	{
		std::sort(orders.begin(), orders.end());
		std::stable_sort(orders.begin(), orders.end(),
				 [](const Order &a, const Order &b) { return a.price < b.price; });
		return orders[orders.size() / 2].price;
	}

	__attribute__((noinline)) size_t count_matches(const std::regex &pattern) const
	{
		return std::count_if(orders.begin(), orders.end(), [&](const Order &order) {
			return std::regex_search(order.customer, pattern);
		});
	}

private:
	std::vector<Order> orders;
};

} // namespace shop

namespace formula
{

struct Node;

template <typename Operation> struct Binary {
	std::unique_ptr<Node> left, right;
};

struct Node {
	std::variant<double, Binary<std::plus<>>, Binary<std::minus<>>, Binary<std::multiplies<>>> value;
};

template <typename Operation>
std::unique_ptr<Node> join(std::unique_ptr<Node> left, std::unique_ptr<Node> right)
{
	return std::make_unique<Node>(Node{ Binary<Operation>{ std::move(left), std::move(right) } });
}

std::unique_ptr<Node> grow(std::mt19937 &random, int depth)
{
	static constexpr decltype(&join<std::plus<>>) joins[] = { join<std::plus<>>, join<std::minus<>>,
								  join<std::multiplies<>> };

	if (!depth)
		return std::make_unique<Node>(Node{ std::generate_canonical<double, 32>(random) });
	return joins[random() % std::size(joins)](grow(random, depth - 1), grow(random, depth - 1));
}

struct Evaluator {
	double operator()(double number) const
	{
		return number;
	}

	template <typename Operation> double operator()(const Binary<Operation> &node) const
	{
		return Operation()(std::visit(*this, node.left->value), std::visit(*this, node.right->value));
	}
};

} // namespace formula

namespace
{

__attribute__((noinline)) double sum_shortest_paths(std::mt19937 &random, size_t size)
{
	using Step = std::pair<double, size_t>;
	std::priority_queue<Step, std::vector<Step>, std::greater<>> queue;
	std::vector<std::vector<Step>> roads(size);
	std::map<size_t, double> reached;

	for (auto &from : roads)
		std::generate_n(std::back_inserter(from), 6,
				[&] { return Step(random() % 100, random() % size); });
	for (queue.emplace(0, 0); !queue.empty();) {
		auto [distance, place] = queue.top();

		queue.pop();
		if (!reached.emplace(place, distance).second)
			continue;
		for (const auto &[length, next] : roads[place])
			queue.emplace(distance + length, next);
	}
	return std::accumulate(reached.begin(), reached.end(), 0.0,
			       [](double sum, const auto &entry) { return sum + entry.second; });
}

} // namespace

int main(int argc, char **argv)
{
	const double seconds = argc > 1 ? std::atof(argv[1]) : 1;
	std::mt19937 random(1);
	const std::vector<std::function<double(shop::Ledger &)>> jobs = {
		[](auto &ledger) { return ledger.template best_total<std::map<std::string, double>>(); },
		[](auto &ledger) {
			return ledger.template best_total<std::unordered_map<std::string, double>>();
		},
		[](auto &ledger) { return ledger.median_price(); },
#ifndef WITHOUT_REGEX
		[](auto &ledger) { return ledger.count_matches(std::regex("mer(1|2)+[0-9]?$")); },
#endif
		[&](auto &) { return std::visit(formula::Evaluator(), formula::grow(random, 11)->value); },
		[&](auto &) { return sum_shortest_paths(random, 1000); },
	};
	double checksum = 0;

	do {
		shop::Ledger ledger(random, 2000);

		for (const auto &job : jobs)
			checksum += job(ledger);
	} while (std::clock() < seconds * CLOCKS_PER_SEC);
	std::printf("%g\n", checksum);
	return 0;
}
