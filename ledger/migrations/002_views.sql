-- How things stand now, worked out from the events.

-- Verdicts that a higher rank of the same record has replaced. Where two ranks differ, one of them is not the
-- usual rank, so only the few records that have an unusual one need grouping.
CREATE OR REPLACE VIEW outranked AS
SELECT run_id, record_id, each.2 AS verdict_id, highest.2 AS successor
FROM (
    SELECT run_id, record_id, max((rank, verdict_id)) AS highest, groupUniqArray((rank, verdict_id)) AS ranked
    FROM verdicts
    WHERE rank > 0 AND (run_id, record_id) IN (
        SELECT run_id, record_id FROM verdicts WHERE rank > 0 AND rank != (SELECT anyHeavy(rank) FROM verdicts)
    )
    GROUP BY run_id, record_id
)
ARRAY JOIN ranked AS each
WHERE each.1 < highest.1;

-- Verdicts that another names as superseded, or that were superseded before they were made.
CREATE OR REPLACE VIEW named_superseded AS
SELECT replaced AS verdict_id, successor
FROM (SELECT supersedes, verdict_id AS successor FROM verdicts WHERE notEmpty(supersedes))
ARRAY JOIN supersedes AS replaced
WHERE replaced != successor
UNION ALL
SELECT verdict_id, superseded_by AS successor FROM verdicts WHERE superseded_by != '';

CREATE OR REPLACE VIEW standing_verdicts AS
SELECT * FROM verdicts FINAL
WHERE verdict_id NOT IN (SELECT verdict_id FROM outranked UNION ALL SELECT verdict_id FROM named_superseded)
  AND event_position NOT IN (SELECT replaces FROM resends);

-- Each reviewer's latest accepted review of each verdict.
CREATE OR REPLACE VIEW standing_reviews AS
SELECT * FROM review_outcomes FINAL
WHERE status = 'accepted'
ORDER BY reviewed_at DESC, review_offset DESC, review_partition DESC
LIMIT 1 BY verdict_id, reviewer;

CREATE OR REPLACE VIEW windows AS
SELECT * FROM reconciliations FINAL
WHERE about = 'window' AND (name, window_start, revision) IN (
    SELECT name, window_start, max(revision) FROM reconciliations WHERE about = 'window' GROUP BY name, window_start
);

-- The highest revision of each run, and of each pipeline's silence, whether or not that has ended.
CREATE OR REPLACE VIEW latest_revisions AS
SELECT * EXCEPT lists FROM reconciliations FINAL
WHERE about != 'window' AND (about, name, revision) IN (
    SELECT about, name, max(revision) FROM reconciliations WHERE about != 'window' GROUP BY about, name
)
LIMIT 1 BY about, name;

-- How a run or a silence stood when it was last acknowledged. No acknowledgement reaches into the future.
CREATE OR REPLACE VIEW acknowledged_states AS
SELECT
    seen.about AS about,
    seen.name AS name,
    argMax(seen.state, seen.revision) AS seen_state,
    argMax(seen.gap, seen.revision) AS seen_gap,
    argMax(seen.received, seen.revision) AS seen_received,
    argMax(seen.began_at, seen.revision) AS seen_began_at
FROM reconciliations AS seen
JOIN acknowledgements AS ack ON seen.about = ack.about AND seen.name = ack.name
WHERE seen.about != 'window'
  AND (seen.revision = ack.revision OR (seen.at <= ack.at AND seen.revision <= ifNull(ack.revision, seen.revision)))
GROUP BY seen.about, seen.name;

-- When each pipeline last began a run, or was retired. A rejudge is not one of the runs that are due.
CREATE OR REPLACE VIEW last_heard AS
SELECT pipeline, max(began) AS last_began_at, max(retired) AS retired_at
FROM (
    SELECT pipeline, began_at AS began, 0 AS retired FROM reconciliations WHERE about = 'run' AND rejudges = ''
    UNION ALL
    SELECT pipeline, 0 AS began, at AS retired FROM runs WHERE every_seconds = 0 AND rejudges = ''
)
GROUP BY pipeline;

-- Every run, and every silence that has not ended. An acknowledgement holds until things get worse.
CREATE OR REPLACE VIEW run_states AS
SELECT
    latest.about AS about, latest.name AS name, latest.pipeline AS pipeline, latest.at AS at,
    if(latest.about = 'run', latest.began_at, latest.at) AS listed_at,
    state, is_final, found, judged, verified, gap, event,
    toBool(
        state IN ('gap', 'failed', 'silent', 'undeclared') AND state = seen_state AND gap <= seen_gap
        AND (state != 'undeclared' OR received <= seen_received)
        AND (state != 'silent' OR began_at = seen_began_at)
    ) AS acknowledged,
    toBool(state IN ('gap', 'failed', 'silent', 'undeclared') AND NOT acknowledged) AS alerting
FROM latest_revisions AS latest
LEFT JOIN acknowledged_states AS seen ON latest.about = seen.about AND latest.name = seen.name
LEFT JOIN last_heard AS heard ON latest.pipeline = heard.pipeline
WHERE latest.about = 'run' OR (state = 'silent' AND last_began_at <= began_at AND retired_at <= began_at);
