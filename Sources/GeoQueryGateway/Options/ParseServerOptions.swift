import GeoQuery

/// The options of Parse Server, and what each means to a gateway.
enum ParseServerOptions {
  /// Those that ``Gateway/Options`` reads.
  private static let honoured =
    [
      "appId", "masterKey", "masterKeyIps", "readOnlyMasterKey", "readOnlyMasterKeyIps", "maintenanceKey",
      "maintenanceKeyIps", "publicServerURL", "mountPath", "collectionPrefix", "defaultLimit", "maxLimit",
      "allowClientClassCreation", "allowOrigin", "allowHeaders", "userSensitiveFields", "protectedFields",
      "cloud",
      "fileKey", "filesAdapter", "auth",
    ] + Gateway.ClientKey.allCases.map(\.rawValue)

  /// The keys of a config file that are GeoQuery's own. They have no variables.
  private static let own = [
    "triggerClasses", "public", "policy", "policies", "kinvey", "userHeader", "collectionPermissions",
  ]

  /// Those that play no part in a read.
  private static let ignored = [
    // Listening, and the database, which the gateway is given apart.
    "appName", "cluster", "databaseOptions", "databaseURI", "directAccess", "host", "masterKeyTtl", "port",
    "security",
    "serverCloseComplete", "serverStartComplete", "serverURL", "verifyServerUrl",
    // Logs, caches, and the wording of errors.
    "analyticsAdapter", "cacheAdapter", "cacheMaxSize", "cacheTTL", "enableSanitizedErrorResponse",
    "enableSingleSchemaCache", "jsonLogs", "logLevel", "logLevels", "loggerAdapter", "logsFolder",
    "maxLogFiles",
    "schemaCacheTTL", "silent", "verbose",
    // Signing up and logging in.
    "accountLockout", "allowExpiredAuthDataToken", "convertEmailToLowercase", "convertUsernameToLowercase",
    "enableAnonymousUsers", "enableCollationCaseComparison", "enableInsecureAuthAdapters",
    "enforcePrivateUsers",
    "expireInactiveSessions", "facebookAppIds", "oauth", "passwordPolicy", "preventLoginWithUnverifiedEmail",
    "preventSignupWithUnverifiedEmail", "revokeSessionOnPasswordReset", "sessionLength",
    // E-mail, pages and push.
    "customPages", "emailAdapter", "emailVerifySuccessOnInvalidEmail", "emailVerifyTokenReuseIfValid",
    "emailVerifyTokenValidityDuration", "pages", "push", "scheduledPush", "sendUserEmailVerification",
    "verifyUserEmails",
    // Writes, uploads and functions.
    "allowCustomObjectId", "enableProductPurchaseLegacyApi", "encodeParseObjectInCloudFunction",
    "encryptionKey",
    "fileUpload", "idempotencyOptions", "maxUploadSize", "objectIdSize", "preserveFileName",
    "protectedFieldsSaveResponseExempt", "protectedFieldsTriggerExempt", "requestKeywordDenylist",
    "webhookKey",
    // GraphQL and LiveQuery.
    "graphQLPath", "graphQLPublicIntrospection", "graphQLSchema", "liveQuery", "liveQueryServerOptions",
    "mountGraphQL", "mountPlayground", "playgroundPath", "startLiveQueryServer",
  ]

  /// Those that can change who reads what, unless they have a value that turns them off.
  private static let refused: [String: (off: [Value], advice: String)] = [
    "middleware": (
      [""], "do its checks in the proxy, or list the classes that it guards in 'triggerClasses'"
    ),
    "requestContextMiddleware": ([""], "list the classes whose triggers use it in 'triggerClasses'"),
    "databaseAdapter": ([""], "give the gateway the data that the adapter holds"),
    "schema": ([[:]], "start the old server once, which writes the definitions to _SCHEMA"),
    "rateLimit": ([[]], "limit the rate in the proxy"),
    "routeAllowList": ([], "allow those routes alone in the proxy"),
    "requestComplexity": ([[:]], "bound queries with a 'policy'"),
    "trustProxy": ([[], false, 0], "list the proxy's address in 'masterKeyIps' too, set 'publicServerURL'"),
    "extendSessionOnUse": ([false, 0], "accept that a read from the gateway extends no session"),
    "protectedFieldsOwnerExempt": ([true, 1], "list _User in 'triggerClasses'"),
    "enableExpressErrorHandler": ([false, 0], "accept that the gateway's errors have Parse's own form"),
  ]

  /// The variables that are not their option's name in capitals.
  private static let irregularVariables = [
    "PARSE_PUBLIC_SERVER_URL": "publicServerURL", "PARSE_SERVER_APPLICATION_ID": "appId",
    "PARSE_SERVER_URL": "serverURL", "PARSE_SERVER_AUTH_PROVIDERS": "auth",
    "PARSE_SERVER_ENABLE_ANON_USERS": "enableAnonymousUsers", "PARSE_SERVER_CLOUD_CODE_MAIN": "cloud",
  ]

  /// How the variables start that set a part of an ignored option. Kubernetes adds the last two for a service that is
  /// named `parse-server`.
  private static let ignoredVariableGroups = [
    "ACCOUNT_LOCKOUT_", "CUSTOM_PAGES_", "DATABASE_", "EXPERIMENTAL_IDEMPOTENCY_", "FILE_UPLOAD_",
    "LIVEQUERY_",
    "LIVE_QUERY_", "LOG_LEVELS_", "PAGES_", "PASSWORD_POLICY_", "SECURITY_", "PORT_", "SERVICE_",
  ]

  private static var all: [String] { honoured + ignored + refused.keys.sorted() }

  /// Fails unless an option that ``Gateway/Options`` does not read is known to change no read.
  static func requireNoEffect(of option: OptionValue) throws(QueryError) {
    if ignored.contains(option.name) { return }
    guard let (off, advice) = refused[option.name] else {
      throw QueryError(
        .invalidQuery, "unknown option \(option.name.quoted)",
        hint: option.name.didYouMean(among: all + own) ?? "remove it if it plays no part in a read")
    }
    guard !off.contains(option.parsed) else { return }
    throw QueryError(
      .invalidQuery,
      "the option \(option.name.quoted) can change who reads what, and the gateway cannot honour it",
      hint: "\(advice), and then leave the option out")
  }

  /// The option that an environment variable sets, or `nil` if it is not Parse Server's or sets an ignored part.
  ///
  /// - Throws: `invalid-query` for any other variable that starts with `PARSE_SERVER_`.
  static func name(ofVariable variable: String) throws(QueryError) -> String? {
    if let name = irregularVariables[variable] { return name }
    guard variable.hasPrefix("PARSE_SERVER_") else { return nil }
    let rest = variable.dropFirst("PARSE_SERVER_".count)
    let letters = rest.filter { $0 != "_" }.lowercased()
    if let name = all.first(where: { $0.lowercased() == letters }) { return name }
    guard !ignoredVariableGroups.contains(where: rest.hasPrefix) else { return nil }
    throw QueryError(
      .invalidQuery, "the variable names no option that the gateway knows",
      hint: letters.closestMatch(in: all).map { "did you mean the one for \($0.quoted)?" }
        ?? "unset it if it plays no part in a read")
  }
}
