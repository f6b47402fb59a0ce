"""AUC, average precision and the best F1 by scikit-learn. As a script, from a file by pandas."""

import sys
from typing import Any

import numpy as np
from sklearn import metrics


def three_figures(truth: Any, score: Any) -> tuple[float, float, float]:
    precision, recall, _ = metrics.precision_recall_curve(truth, score)
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-300)
    average_precision = -np.sum(np.diff(recall) * precision[:-1])
    return metrics.roc_auc_score(truth, score), average_precision, f1.max()


if __name__ == "__main__":
    import pandas as pd

    frame = (pd.read_csv if sys.argv[1].endswith("csv") else pd.read_parquet)(sys.argv[1])
    print(*three_figures(frame["y"], frame["s"]))
