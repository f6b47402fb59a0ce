"""A whole report from a Spark DataFrame, beside the AUC alone from MLlib's evaluator."""

import os
import sys
import tempfile
from functools import partial

import numpy as np
import polars as pl
from pyspark.ml.evaluation import BinaryClassificationEvaluator
from pyspark.sql import SparkSession
from timing import duration, interleaved, made_up, print_machine, print_table

import fourcell as fc

ROWS = 10_000_000


def measure(spark: SparkSession, folder: str, prevalence: float) -> list[str]:
    truth, score = made_up(ROWS, prevalence)
    score, path = 1 / (1 + np.exp(2 - score)), f"{folder}/{prevalence}.parquet"
    pl.DataFrame({"y": truth, "s": score}).write_parquet(path)
    rows = spark.read.parquet(path)
    evaluator = partial(BinaryClassificationEvaluator, rawPredictionCol="s", labelCol="y")
    aucs = {}

    def ours() -> None:
        report = fc.report(rows, truth="y", score="s", best="f1").to_dict()
        aucs["ours"] = report["models"][0]["metrics"]["auc"]["value"]

    ours()  # starts the workers
    jobs = {
        "ours": ours,
        "exact": lambda: aucs.update(exact=evaluator(numBins=0).evaluate(rows)),
        "binned": lambda: aucs.update(binned=evaluator().evaluate(rows)),
    }
    own, exact, binned = interleaved(jobs, rounds=3).values()
    np.testing.assert_allclose([aucs["ours"], aucs["exact"]], fc.sweep(truth, score).auc, 1e-9)
    return [f"{prevalence:.0%}", duration(own), f"{exact / own:.1f}", f"{binned / own:.1f}"]


if __name__ == "__main__":
    os.environ |= {"PYSPARK_PYTHON": sys.executable, "SPARK_LOCAL_IP": "127.0.0.1"}
    print_machine("pyspark")
    settings = {
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "4g",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    builder = SparkSession.builder.master("local[2]").config(map=settings)
    with tempfile.TemporaryDirectory() as scratch, builder.getOrCreate() as session:
        session.sparkContext.setLogLevel("ERROR")
        print_table(
            ["Positive", "Time", "Times as fast as `numBins=0`", "As its default, 1,000 bins"],
            (measure(session, scratch, share) for share in (0.02, 0.5)),
        )
