"""Summarize a shop's orders."""

import argparse
import csv
import json
from pathlib import Path

BULK_UNITS, BULK_DISCOUNT = 20, 0.08


def value_of(order, tax_rate):
    units = int(order["units"])
    discount = BULK_DISCOUNT if units >= BULK_UNITS else 0
    return units * float(order["price"]) * (1 - discount) * (1 + tax_rate / 100)


def main():
    parser = argparse.ArgumentParser(description="Summarize the sales in an export of orders")
    parser.add_argument("orders", type=Path, help="CSV file with the orders")
    parser.add_argument("--tax-rate", type=float, default=0, help="Tax rate in percent")
    parser.add_argument(
        "--min-units", type=int, default=4, help="Fewest units for an order to count"
    )
    options = parser.parse_args()
    with options.orders.open(newline="") as file:
        orders = [row for row in csv.DictReader(file) if int(row["units"]) >= options.min_units]
    values = [value_of(order, options.tax_rate) for order in orders]
    summary = {
        "total_revenue": round(sum(values), 2),
        "average_order_value": round(sum(values) / len(values), 2),
        "bulk_order_count": sum(int(order["units"]) >= BULK_UNITS for order in orders),
    }
    print(json.dumps(summary, indent=2))


if __name__ == "__main__":
    main()
