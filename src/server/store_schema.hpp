#pragma once

#include <array>

namespace samovar::server {

// Each leads from the version that is its position to the next. One that was released never changes.
constexpr std::array schema_upgrades = {R"(
CREATE TABLE accounts (name TEXT PRIMARY KEY, role TEXT NOT NULL, password_hash TEXT);
CREATE TABLE tokens (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  hash TEXT NOT NULL UNIQUE,
  account TEXT NOT NULL REFERENCES accounts ON DELETE CASCADE,
  kind TEXT NOT NULL, -- link, session or api
  label TEXT, role TEXT, created INTEGER NOT NULL, expires INTEGER);
CREATE TABLE audit (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  time INTEGER NOT NULL, account TEXT, address TEXT, action TEXT, subject TEXT, status INTEGER);
CREATE INDEX audit_by_time ON audit (time);

CREATE TABLE runs (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  uuid TEXT NOT NULL UNIQUE,
  document TEXT NOT NULL,
  name TEXT, -- The one inside the document.
  kind TEXT NOT NULL, -- transformation, job, graph or sweep
  status TEXT NOT NULL,
  sweep INTEGER REFERENCES runs ON DELETE CASCADE,
  position INTEGER, -- In the sweep.
  attempt INTEGER NOT NULL DEFAULT 1,
  next_attempt INTEGER, -- The run that takes its place.
  schedule TEXT, account TEXT, idempotency_key TEXT,
  queued INTEGER NOT NULL, not_before INTEGER NOT NULL DEFAULT 0, started INTEGER, ended INTEGER,
  row_count INTEGER, error TEXT,
  parameters JSON TEXT NOT NULL, options JSON TEXT NOT NULL, report JSON TEXT);
CREATE INDEX runs_by_status ON runs (status, id);
CREATE INDEX runs_by_document ON runs (document, id);
CREATE INDEX runs_by_sweep ON runs (sweep, id);
CREATE INDEX runs_by_sweep_status ON runs (sweep, status);
CREATE INDEX runs_by_schedule ON runs (schedule, id);
CREATE INDEX runs_by_end ON runs (ended) WHERE sweep IS NULL;
CREATE UNIQUE INDEX runs_by_key ON runs (account, idempotency_key) WHERE idempotency_key IS NOT NULL;
CREATE TABLE log_pieces (
  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  first_line INTEGER NOT NULL, lines JSON TEXT NOT NULL, PRIMARY KEY (run, first_line));
CREATE TABLE entries (
  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  number INTEGER NOT NULL, entry JSON TEXT NOT NULL, PRIMARY KEY (run, number)) WITHOUT ROWID;

CREATE TABLE schedules (
  name TEXT PRIMARY KEY, definition JSON TEXT NOT NULL,
  due INTEGER, -- The next time to fire. Unset while it waits for a file or a run.
  owed INTEGER NOT NULL DEFAULT 0); -- Firings that wait for the run before them.
CREATE TABLE notices ( -- Failures that somebody has yet to be told of.
  run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
  way TEXT NOT NULL, address TEXT NOT NULL, attempts INTEGER NOT NULL DEFAULT 0, due INTEGER NOT NULL,
  PRIMARY KEY (run, way)) WITHOUT ROWID;
CREATE TABLE seen_files (
  schedule TEXT NOT NULL REFERENCES schedules ON DELETE CASCADE,
  path TEXT NOT NULL, stamp TEXT NOT NULL, PRIMARY KEY (schedule, path)) WITHOUT ROWID;
)"};

}  // namespace samovar::server
