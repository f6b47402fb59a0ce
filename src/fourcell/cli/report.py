from fourcell.analysis.commands import run_report
from fourcell.analysis.options import ReportOptions
from fourcell.cli.command import Command, Options
from fourcell.cli.output import FORMATS, print_report
from fourcell.messages import later


def run(options: Options) -> int:
    return print_report(lambda: run_report(options["file"], options), options)


COMMAND = Command(
    "report",
    later("Judge scores or predicted labels, and choose a threshold."),
    "tests.csv --truth ill --score marker --cost-fn 10",
    run,
    ReportOptions,
    FORMATS,
)
