"""Prints every table of docs/performance.md. Run nothing else meanwhile."""

import argparse

import marking
import reading
import solver
import sparse
import whole_build

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="CSV files, label last; default: generated data")
    parser.add_argument("--baseline", help="the script that a whole build is timed against")
    options = parser.parse_args()
    data = [options.folder] if options.folder else []
    wrong = solver.main(data)
    sparse.main([])
    baseline = ["--baseline", options.baseline] if options.baseline else []
    whole_build.main([*data, *baseline, "--limits"])
    marking.main(baseline)
    print("\n### Reading a table\n")
    reading.main()
    raise SystemExit(wrong)
