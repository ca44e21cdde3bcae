#include "harness/report/cell_chart.h"

#include "harness/analysis/noise.h"
#include "harness/analysis/survey.h"

chart *metric_chart(const char *title, const char *x_label, axis_scale x_scale, metric which)
{
    const metric_info *info = &metric_infos[which];
    g_autofree char *y_label =
        g_strconcat(info->label, which == METRIC_BYTES ? " (bytes)" : "", NULL);
    return chart_new(title, x_label, x_scale, y_label,
                     g_str_equal(info->unit, "ns") ? AXIS_LOG_TIME : AXIS_LOG);
}

chart_point cell_point(const cell *self, double x, metric which)
{
    spread range = which == METRIC_TIME && cell_has(self, which) ? time_spread(self) : (spread){0};
    return (chart_point){x, cell_figure(self, which), range.low, range.high};
}
