import CSQLite
import GeoQuery

/// A value that SQLite can hold.
enum Cell {
  case null
  case integer(Int64)
  case real(Double)
  case text(String)
}

/// An SQLite database in memory. SQLite's own lock lets threads share it.
final class Connection: @unchecked Sendable {
  private var handle: OpaquePointer?

  init() throws(QueryError) {
    let flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_FULLMUTEX
    guard sqlite3_open_v2(":memory:", &handle, flags, nil) == SQLITE_OK else { throw failure }
  }

  deinit { sqlite3_close(handle) }

  /// Runs one statement, and returns the first column of each row.
  @discardableResult
  func run(_ sql: String, _ arguments: [Cell] = []) throws(QueryError) -> [String] {
    var statement: OpaquePointer?
    guard sqlite3_prepare_v2(handle, sql, -1, &statement, nil) == SQLITE_OK else { throw failure }
    defer { sqlite3_finalize(statement) }
    let makesCopy = unsafeBitCast(-1, to: sqlite3_destructor_type.self)
    for (position, argument) in zip(Int32(1)..., arguments) {
      switch argument {
      case .null: sqlite3_bind_null(statement, position)
      case .integer(let number): sqlite3_bind_int64(statement, position, number)
      case .real(let number): sqlite3_bind_double(statement, position, number)
      case .text(let text): sqlite3_bind_text(statement, position, text, Int32(text.utf8.count), makesCopy)
      }
    }
    var rows: [String] = []
    while case let status = sqlite3_step(statement), status != SQLITE_DONE {
      guard status == SQLITE_ROW else { throw failure }
      rows.append(String(cString: sqlite3_column_text(statement, 0)))
    }
    return rows
  }

  private var failure: QueryError {
    QueryError(.backend, "SQLite: \(String(cString: sqlite3_errmsg(handle)))")
  }
}
