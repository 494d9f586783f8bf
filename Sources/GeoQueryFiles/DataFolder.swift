import GeoQuery

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A folder that holds one data file for each collection, as `mongodump` and `mongoexport` leave them.
///
/// A collection has its file's name, without the extension or `.gz`, and with its exporter's escapes undone:
/// `_Join%3Ausers%3A_Role.bson.gz` holds `_Join:users:_Role`. Hidden files, inner folders, Markdown, scripts,
/// config files, and `mongodump`'s `*.metadata.json` and `prelude.json` are no collections.
public struct DataFolder: Sendable {
  /// The file of each collection, by the collection's name.
  public let files: [String: DataFile]

  /// Opens each file of the folder with `options`.
  ///
  /// - Throws: `invalid-data` if a file cannot be read, two files name one collection, or there are none.
  public init(path: String, options: ReadOptions = ReadOptions()) throws(QueryError) {
    try self.init(path: path, options: options, ignoring: [])
  }

  /// The files at the paths `ignored` are no collections either. `classes`, after `_SCHEMA`, type the tables.
  package init(
    path: String, options: ReadOptions, ignoring ignored: [String], classes: [ParseClassDefinition] = []
  )
    throws(QueryError)
  {
    let ignored = ignored.compactMap(FileStamp.init(path:))
    guard let entries = try? FileManager.default.contentsOfDirectory(atPath: path) else {
      throw QueryError(.invalidData, "\(path): is no folder that can be read")
    }
    let paths = entries.sorted().filter { !$0.hasPrefix(".") }.map { entry in
      (entry: entry, path: path + (path.hasSuffix("/") ? "" : "/") + entry)
    }
    let named = paths.compactMap { entry, path in
      Self.isFolder(path) || FileStamp(path: path).map(ignored.contains) == true
        ? nil : Self.collectionName(ofFile: entry).map { (name: $0, path: path) }
    }
    var schemas = Dictionary(classes.map { ($0.name, $0.schema) }) { $1 }
    for (name, path) in named where name.hasSuffix("_SCHEMA") {
      // The gateway reports one that cannot be read.
      for definition in (try? ParseClassDefinition.list(DataFile(path: path).documents())) ?? [] {
        schemas[name.dropLast("_SCHEMA".count) + definition.name] = definition.schema
      }
    }
    var files: [String: DataFile] = [:]
    for (name, path) in named {
      var options = options
      options.declaredTypes = schemas[name]?.declaredTypes ?? [:]
      // A record that is skipped here would take a class's permissions or triggers with it.
      if name.hasSuffix("_SCHEMA") || name.hasSuffix("_Hooks") { options.skipsInvalidRecords = false }
      let file = try DataFile(path: path, options: options)
      guard !file.isConfig else { continue }
      if let other = files[name] {
        throw QueryError(
          .invalidData, "\(other.name) and \(path) both hold the collection \(name.quoted)",
          hint: "remove or rename one of them")
      }
      files[name] = file
    }
    guard !files.isEmpty else {
      let inner = paths.first { Self.isFolder($0.path) }
      throw QueryError(
        .invalidData, "\(path): the folder holds no data files",
        hint: inner.map { "name the folder of one database, such as \($0.path)" })
    }
    self.files = files
  }

  /// Reads every file into memory, as a `LocalCollection` under its collection's name.
  ///
  /// The documents are served as they are stored: no location is derived from other values.
  ///
  /// - Parameter onWarning: Told of stray text in a table's columns, and of records that were skipped.
  /// - Throws: `invalid-data` or `limit`, with the file and line of the first bad record.
  public func load(onWarning: (QueryWarning) -> Void = { _ in }) throws(QueryError) -> QueryDatabase {
    try load(progress: nil, onWarning: onWarning)
  }

  /// The same, while `progress` hears how much of the whole folder has been read.
  package func load(progress: ((ReadProgress) -> Void)?, onWarning: (QueryWarning) -> Void) throws(QueryError)
    -> QueryDatabase
  {
    let sizes = files.values.compactMap(\.text.source.size)
    let total = sizes.count == files.count ? sizes.reduce(0, +) : nil
    var (database, read) = (QueryDatabase(), 0)
    for (name, file) in files.sorted(by: { $0.key < $1.key }) {
      let before = read
      func advance(_ part: ReadProgress) {
        read = before + part.bytesRead
        progress?(ReadProgress(name: "the folder", bytesRead: read, totalBytes: total))
      }
      database.setCollection(
        try LocalCollection(
          loading: [file], derivesLocations: false, progress: advance, onWarning: onWarning),
        named: name)
    }
    progress?(ReadProgress(name: "", bytesRead: read, totalBytes: read))
    return database
  }

  package static func isFolder(_ path: String) -> Bool {
    (try? FileManager.default.contentsOfDirectory(atPath: path)) != nil
  }

  /// The endings of files that no exporter gives to data.
  private static let otherSuffixes = [
    ".metadata.json", ".md", ".yaml", ".yml", ".toml", ".ini", ".conf", ".env", ".js", ".cjs", ".mjs", ".sh",
    ".ts", ".py", ".rb", ".php", ".bat", ".ps1", ".log", ".pem", ".key",
  ]

  private static func collectionName(ofFile file: String) -> String? {
    let plain = file.lowercased().hasSuffix(".gz") ? file.dropLast(3) : file[...]
    guard !["prelude.json", "README.txt", "README", "Dockerfile"].contains(plain),
      !otherSuffixes.contains(where: plain.lowercased().hasSuffix)
    else { return nil }
    // `mongodump` writes a space as a plus, and Back4App a colon as a letter that looks like one.
    let stem = plain[..<(plain.lastIndex(of: ".") ?? plain.endIndex)].map {
      $0 == "+" ? " " : $0 == "\u{A789}" ? ":" : $0
    }
    var (name, rest) = ([UInt8](), String(stem)[...].utf8)
    while let byte = rest.popFirst() {
      let digits = rest.prefix(2).compactMap(\.hexValue)
      guard byte == UInt8(ascii: "%"), digits.count == 2 else {
        name.append(byte)
        continue
      }
      name.append(digits[0] << 4 | digits[1])
      rest = rest.dropFirst(2)
    }
    return String(decoding: name, as: UTF8.self)
  }
}

extension DataFile {
  /// Whether it is one JSON object with no id that holds an app's keys, as a config file does.
  fileprivate var isConfig: Bool {
    guard layout.wrapper != nil, (text.source.size ?? 0) < 1 << 20, let object = try? documents().first else {
      return false
    }
    return ["appId", "applicationId", "masterKey", "masterSecret", "apps"].contains { object[$0] != nil }
  }
}
