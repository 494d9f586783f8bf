import GeoQuery
import GeoQueryFiles

/// The flags that settle how data files are read, where their content does not.
enum DataOptions {
  static let format = Option<DataFormat>(
    "--format", "FORM", "the files' form: " + DataFormat.all.map(\.name).joined(separator: ", "),
    completion: .words(DataFormat.all.map(\.name)), parse: DataFormat.init(name:))

  static let encoding = Option<TextEncoding>(
    "--encoding", "NAME", "the files' encoding if not UTF-8, by any name that iconv knows",
    completion: .words(TextEncoding.all.map(\.name)), parse: TextEncoding.init(name:))

  static let delimiter = Option<Character>(
    "--delimiter", "CHAR", "what divides a table's cells: a character, or tab"
  ) {
    text in
    if text == "tab" || text == "\\t" { return "\t" }
    guard text.count == 1, let mark = text.first else {
      throw QueryError.usage("expected one character, or tab, not \(text.quoted)")
    }
    return mark
  }

  static let decimal = Option<Character>(
    "--decimal", "MARK", "a table's decimal mark: . or ,", choices: [(".", "."), (",", ",")])

  static let headerLine = Option<Int>("--header-line", "the line of a table's header; 0 if it has none")
  static let latitude = Option<String>(
    "--lat", "COLUMN", "the column or JSON key of latitudes; a column also by number")
  static let longitude = Option<String>("--lng", "COLUMN", "the column or JSON key of longitudes")
  static let records = Option<String>(
    "--records", "PATH", "the array in a JSON object that holds the records")
  static let text = Option<String>("--text", "COLUMN", "read this column as text", isRepeatable: true)
  static let number = Option<String>(
    "--number", "COLUMN", "read this column as numbers, and its other cells as empty", isRepeatable: true)
  static let skipInvalid = Switch("--skip-invalid", "go on past bad records, and say how many there were")

  static var all: [any FlagProviding] {
    [
      format, encoding, delimiter, decimal, headerLine, latitude, longitude, records, text, number,
      skipInvalid,
    ]
  }

  static var section: Command.Section { Command.Section("Data files, where their content leaves doubt", all) }

  static func readOptions(_ arguments: Arguments) throws -> ReadOptions {
    var options = ReadOptions()
    options.format = try arguments.value(of: format)
    options.encoding = try arguments.value(of: encoding)
    options.delimiter = try arguments.value(of: delimiter)
    options.decimalMark = try arguments.value(of: decimal)
    options.headerLine = try arguments.value(of: headerLine)
    options.latitudeColumn = try arguments.value(of: latitude)
    options.longitudeColumn = try arguments.value(of: longitude)
    options.recordsPath = try arguments.value(of: records)
    options.textColumns = try arguments.values(of: text)
    options.numberColumns = try arguments.values(of: number)
    options.skipsInvalidRecords = arguments.has(skipInvalid)
    return options
  }

  /// Opens `paths`, of which `-` is standard input.
  static func open(_ paths: [String], _ arguments: Arguments, schema: ParseSchema? = nil)
    throws -> [DataFile]
  {
    var options = try readOptions(arguments)
    options.declaredTypes = schema?.declaredTypes ?? [:]
    let files = try paths.map { try open($0, options: options) }
    try refuseUnused(arguments, by: files)
    return files
  }

  /// Reads `paths` into memory as one collection.
  static func load(
    _ paths: [String], _ arguments: Arguments, schema: ParseSchema?, under policy: Policy?,
    _ console: Console,
    onWarning: (QueryWarning) -> Void
  ) throws -> LocalCollection {
    try concealing(by: policy) {
      try LocalCollection(
        loading: open(paths, arguments, schema: schema), progress: console.progress(reading:)
      ) {
        $0.concealed(by: policy).map(onWarning)
      }
    }
  }

  /// Runs `read`, whose errors then quote nothing that `policy` may hide.
  static func concealing<Output>(by policy: Policy?, _ read: () throws -> Output) throws -> Output {
    do {
      return try read()
    } catch let error as QueryError {
      throw error.concealed(by: policy)
    }
  }

  /// Fails if a flag is for a form that none of `files` has.
  static func refuseUnused(_ arguments: Arguments, by files: [DataFile]) throws {
    let syntaxes = Set(files.map(\.syntax))
    guard let first = files.first, !syntaxes.contains(.empty) else { return }
    let uses: [(flags: [any FlagProviding], syntaxes: Set<DataFile.Syntax>, name: String)] = [
      ([delimiter, decimal, headerLine, text, number], [.table], "tables"), ([records], [.json], "JSON"),
      ([encoding], [.table, .json], "text"),
    ]
    for use in uses where use.syntaxes.isDisjoint(with: syntaxes) {
      for flag in use.flags {
        try arguments.refuse(
          flag, because: "is for \(use.name), and \(first.name) is \(first.syntax.rawValue)")
      }
    }
  }

  /// The same, for a command that needs data: with no paths, it is what is piped in.
  static func openOrPiped(_ paths: [String], _ arguments: Arguments, schema: ParseSchema? = nil) throws
    -> [DataFile]
  {
    guard !paths.isEmpty || !StandardInput.isTerminal else {
      throw QueryError.usage("a data file is needed", hint: "name one, or pipe the data in")
    }
    return try open(paths.isEmpty ? ["-"] : paths, arguments, schema: schema)
  }

  static func open(_ path: String, options: ReadOptions = ReadOptions()) throws(QueryError) -> DataFile {
    if path == "-" { try StandardInput.claim() }
    return try DataFile(path: path, options: options)
  }
}
