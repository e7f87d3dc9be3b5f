"""Plan a fixed-rate loan."""

import argparse
import json


def payments(options):
    months, rate = 12 * options.years, options.rate / 1200
    payment = options.amount * rate / (1 - (1 + rate) ** -months)
    fee = max(250, 0.012 * options.amount)
    interest = payment * months - options.amount
    return {
        "monthly_payment": round(payment, 2),
        "total_interest": round(interest, 2),
        "total_cost": round(interest + fee, 2),
    }


def burden(options):
    stressed = 1.15 * options.monthly_payment
    share = 100 * stressed / options.income
    return {
        "burden_pct": round(share, 1),
        "remaining_amount": round(options.income - stressed, 2),
        "risk_level": "high" if share > 35 else "medium" if share > 25 else "low",
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    first = commands.add_parser("payments", help="Calculate what a fixed-rate loan costs")
    first.add_argument("--amount", type=float, required=True, help="Amount borrowed")
    first.add_argument("--rate", type=float, required=True, help="Yearly interest in percent")
    first.add_argument("--years", type=int, default=20, help="Term in years")
    first.add_argument("--json", action="store_true")
    second = commands.add_parser("burden", help="Check how much of an income a loan takes")
    second.add_argument("--monthly-payment", type=float, required=True, help="Monthly payment")
    second.add_argument("--income", type=float, required=True, help="Net monthly income")
    second.add_argument("--json", action="store_true")
    options = parser.parse_args()
    result = payments(options) if options.command == "payments" else burden(options)
    lines = (f"{name}: {value}" for name, value in result.items())
    print(json.dumps(result, indent=2) if options.json else "\n".join(lines))


if __name__ == "__main__":
    main()
