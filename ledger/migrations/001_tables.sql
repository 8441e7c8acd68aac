-- One table for each kind of event. Rows are only ever added. ClickHouse drops a repeated row when it gets round to
-- merging, so read these tables with FINAL, or through the views.
--
-- `at`, `partition` and `offset` are the event's place in Kafka. `event` is the whole event as JSON. An empty string
-- stands for null. Where one event can be published twice, `precedence` keeps the first.

CREATE TABLE IF NOT EXISTS checkpoints (
    number UInt64,
    checkpoint String
) ENGINE = ReplacingMergeTree(number) ORDER BY tuple()
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, old_parts_lifetime = 60;

CREATE TABLE IF NOT EXISTS passed_over (
    at Int64, partition Int32, offset Int64,
    topic String,
    reason String
) ENGINE = ReplacingMergeTree ORDER BY (topic, partition, offset)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

CREATE TABLE IF NOT EXISTS runs (
    at Int64, partition Int32, offset Int64,
    run_id String,
    pipeline String,
    found Int64,
    record_ids Array(String),
    error String,
    every_seconds Nullable(Float64),
    rejudges String
) ENGINE = ReplacingMergeTree ORDER BY (run_id, partition, offset)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- `view` is what the model was shown, as JSON. Until the procedure is known there is none, and `view_settled` is 0.
CREATE TABLE IF NOT EXISTS records (
    at Int64, partition Int32, offset Int64,
    run_id String,
    record_id String,
    procedure_id LowCardinality(String),
    procedure_version LowCardinality(String),
    payload_digest String,
    view String,
    view_settled UInt8
) ENGINE = ReplacingMergeTree(view_settled) ORDER BY (run_id, record_id, partition, offset)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, index_granularity = 1024, old_parts_lifetime = 60;

CREATE TABLE IF NOT EXISTS responses (
    at Int64, partition Int32, offset Int64,
    run_id String,
    record_id String,
    attempt Int64,
    digest String,
    model LowCardinality(String),
    input_tokens Nullable(Int64),
    output_tokens Nullable(Int64),
    precedence UInt128 MATERIALIZED bitNot(bitShiftLeft(toUInt128(at), 64) + toUInt128(offset))
) ENGINE = ReplacingMergeTree(precedence) ORDER BY (run_id, record_id, attempt, digest)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, old_parts_lifetime = 60;

CREATE TABLE IF NOT EXISTS procedures (
    at Int64, partition Int32, offset Int64,
    event String
) ENGINE = ReplacingMergeTree ORDER BY (partition, offset, at)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- `codes` and `fields` list the findings and then the notes. `findings` is how many of them are findings.
CREATE TABLE IF NOT EXISTS verdicts (
    at Int64, partition Int32, offset Int64,
    verdict_id String,
    run_id String,
    record_id String,
    kind LowCardinality(String),
    status LowCardinality(String),
    verdict LowCardinality(String),
    model_verdict String,
    severity LowCardinality(String),
    attempt Int64,
    rank Int64,
    supersedes Array(String),
    superseded_by String,
    held_until Int64,
    event_position String,
    procedure_id LowCardinality(String),
    procedure_version LowCardinality(String),
    rejudges String,
    site String,
    subject String,
    findings UInt32,
    codes Array(LowCardinality(String)),
    fields Array(String),
    message String,
    words String,
    event String,
    precedence UInt128 MATERIALIZED bitNot(bitShiftLeft(toUInt128(at), 64) + toUInt128(offset)),
    INDEX by_id verdict_id TYPE bloom_filter(0.001) GRANULARITY 1
) ENGINE = ReplacingMergeTree(precedence) ORDER BY (run_id, record_id, verdict_id)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, index_granularity = 1024, old_parts_lifetime = 60;

-- A readable event that corrects the one at the position `replaces`.
CREATE TABLE IF NOT EXISTS resends (
    at Int64, partition Int32, offset Int64,
    topic String,
    replaces String
) ENGINE = ReplacingMergeTree ORDER BY (replaces, topic, partition, offset)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

CREATE TABLE IF NOT EXISTS reviews (
    at Int64, partition Int32, offset Int64,
    verdict_id String,
    reviewer String,
    review_id String
) ENGINE = ReplacingMergeTree ORDER BY (verdict_id, partition, offset)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

CREATE TABLE IF NOT EXISTS review_outcomes (
    at Int64, partition Int32, offset Int64,
    verdict_id String,
    reviewer String,
    review_id String,
    review_partition Int32,
    review_offset Int64,
    status LowCardinality(String),
    reviewed_at Int64,
    agrees Nullable(Bool),
    flag_correct Nullable(Bool),
    by_author Bool,
    verdict_status LowCardinality(String),
    procedure_id LowCardinality(String),
    procedure_version LowCardinality(String),
    site String,
    event String,
    precedence UInt128 MATERIALIZED bitNot(bitShiftLeft(toUInt128(at), 64) + toUInt128(offset))
) ENGINE = ReplacingMergeTree(precedence) ORDER BY (verdict_id, reviewer, review_id, status)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;

-- A revision is `about` a run, a silence or a window. `name` is the run's id, or else the pipeline.
CREATE TABLE IF NOT EXISTS reconciliations (
    at Int64, partition Int32, offset Int64,
    about LowCardinality(String),
    name String,
    window_start Int64,
    window_end Int64,
    revision Int64,
    pipeline String,
    state LowCardinality(String),
    is_final Bool,
    rejudges String,
    began_at Int64,
    found Int64,
    received Int64,
    judged Int64,
    verified Int64,
    gap Int64,
    event String,
    lists String,
    precedence UInt128 MATERIALIZED bitNot(bitShiftLeft(toUInt128(at), 64) + toUInt128(offset))
) ENGINE = ReplacingMergeTree(precedence) ORDER BY (about, name, window_start, revision)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1, index_granularity = 1024;

CREATE TABLE IF NOT EXISTS acknowledgements (
    at Int64, partition Int32, offset Int64,
    about LowCardinality(String),
    name String,
    revision Nullable(Int64),
    event String
) ENGINE = ReplacingMergeTree ORDER BY (about, name, partition, offset)
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1;
