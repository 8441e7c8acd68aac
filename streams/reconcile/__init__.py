"""The reconciler: counts what was found against what was judged, taking the join's word for nothing."""
