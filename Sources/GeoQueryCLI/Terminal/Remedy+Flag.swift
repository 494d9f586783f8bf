import GeoQuery

extension Remedy {
  /// What to add to the command line.
  fileprivate var flag: String {
    switch self {
    case .format(let name): "--format \(name ?? "FORM")"
    case .encoding(let name): "--encoding \(name ?? "NAME")"
    case .records(let path): "--records \(path ?? "PATH")"
    case .delimiter: "--delimiter"
    case .decimalMark: "--decimal"
    case .headerLine: "--header-line"
    case .coordinates: "--lat and --lng"
    case .textColumn: "--text"
    case .numberColumn: "--number"
    case .skipInvalid: "--skip-invalid"
    case .locationField: "--field"
    case .nameField: "--name-field"
    case .rename(let old, let new): "--rename \(old)=\(new)"
    case .nearPoint: "--near LAT,LNG"
    case .schema: "--schema"
    case .triggers: "--triggers A,B or --triggers none"
    }
  }
}

extension [Remedy] {
  /// `advice`, followed by the flags that carry it out.
  fileprivate func flagging(_ advice: String?) -> String? {
    guard !isEmpty else { return advice }
    let flags = map(\.flag).joined(separator: ", or ")
    return advice.map { "\($0) (\(flags))" } ?? "see \(flags)"
  }
}

extension QueryError {
  /// The same error, whose hint names the flags for its remedies.
  var namingFlags: QueryError {
    var error = self
    (error.hint, error.remedies) = (remedies.flagging(hint), [])
    return error
  }
}

extension QueryWarning {
  /// The same warning, whose message names the flags for its remedies.
  var namingFlags: QueryWarning { QueryWarning(code, remedies.flagging(message) ?? message) }
}
