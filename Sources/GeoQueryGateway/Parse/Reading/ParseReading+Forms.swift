import GeoQuery

extension ParseReading {
  /// The class as the caller, or else `reader`, sees it.
  func view(of parseClass: ParseClass, for reader: ParseCaller? = nil, isIncluded: Bool = false) -> ClassView
  {
    var view = ClassView(parseClass, for: reader ?? caller, isIncluded: isIncluded)
    guard !parseClass.schema.fileNames.names.isEmpty else { return view }
    let origin = "http://" + (request.header("Host") ?? "127.0.0.1:1337")
    let server = options.publicServerURL ?? ([origin] + options.mount).joined(separator: "/")
    view.writer.fileURLPrefix =
      "\(server.hasSuffix("/") ? String(server.dropLast()) : server)/files/\(options.applicationID)/"
    return view
  }

  /// Declines the request if `view` would show a File or a login that the old server writes in another way.
  func requireKnownForm(of objects: some Sequence<Document>, in view: ClassView) throws {
    let files = options.hasFilesAdapter || options.hasFileKey ? view.parseClass.schema.fileNames.names : []
    guard !files.isEmpty || view.parseClass.name == "_User" else { return }
    for object in objects {
      try view.withWriter(for: object) { writer in
        for name in files.filter({ writer.shows($0) }).compactMap({ object[$0]?.stringValue }) {
          // With a `fileKey`, files named by parse.com keep parse.com URLs.
          let isLegacy =
            name.hasPrefix("tfss-") || name.split(separator: "-").prefix(5).map(\.count) == [8, 4, 4, 4, 12]
          if options.hasFilesAdapter || isLegacy { throw Declined("only the old server knows a File's url") }
        }
        guard writer.shows("authData") else { return }
        for (key, login) in object where key.hasPrefix("_auth_data_") && login != .null {
          let provider = String(key.dropFirst("_auth_data_".count))
          if provider == "mfa", caller.isMaster { throw Declined("this server sends no second factor") }
          if options.customAuthProviders.contains(provider) || !writer.excluded.names.isEmpty {
            throw Declined("only the old server knows what it shows of this user's authData")
          }
        }
      }
    }
  }
}
