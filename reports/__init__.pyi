from .figures import plot_length as plot_length
from .figures import plot_sweep as plot_sweep
from .figures import plot_win_share as plot_win_share
from .findings.finding import Finding as Finding
from .publishing import Report as Report
from .publishing import write_replay as write_replay
from .publishing import write_report as write_report
