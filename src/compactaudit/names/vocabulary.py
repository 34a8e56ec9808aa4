"""Words that look like names and are not worth searching for, and the endings and folders that mark a path."""

from compactaudit.text.words import word_set

EXTENSIONS = word_set("""
    adoc astro avif bak bash bat bazel bin bzl c cc cfg cjs clj cmake conf cpp cs csproj css csv cts cue cxx dart db
    diff dll dockerfile docx ejs elm env erb erl ex exe exs feature fish fs gif go gql gradle graphql groovy gz h hbs
    hcl heex hh hpp hs htm html ico ini ipynb j2 jar java jinja jl jpeg jpg js json json5 jsonc jsonl jsx kt kts less
    lino liquid lock log lua m md mdc mdx mjs mk ml mm mod mp3 mp4 mts ndjson nix njk parquet patch pbxproj pdf pem php
    pkl pl plist png po prisma properties proto ps1 py pyi r rb rs rst sass sbt scala scss sh sln snap so sol sql
    sqlite sum svelte svg swift tar tex tf tfvars tgz tmpl toml tpl ts tsv tsx twig txt vue wasm wav webp whl xaml xlsx
    xml yaml yml zig zip zsh
""")

BARE_FILES = word_set(
    "Brewfile Caddyfile CODEOWNERS Dockerfile Gemfile Jenkinsfile Justfile Makefile Procfile Rakefile"
)

SOURCE_FOLDERS = word_set("""
    api app apps assets bin cmd components crates db dist docs examples infra internal lib migrations node_modules
    packages pkg public refs routes scripts spec src static templates tests third_party vendor
""")

BRANCH_PREFIXES = word_set("bugfix chore claude dependabot feat feature fix hotfix origin refactor release upstream")

KEYWORDS = word_set("""
    and any as assert async await bool boolean break byte bytes case catch char class const continue def default defer
    del dict do double elif else enum err error except export extends f64 false finally float float32 float64 fn for
    from func function i32 i64 if impl import in int int32 int64 interface is len let list map match mod mut new nil no
    none not null number object of ok or package pass private pub public raise range return self set some static str
    string struct super switch this throw true try type u32 u64 u8 uint undefined use usize var void while with yes
    yield
""")

FAMOUS = word_set("""
    ai am android angular anthropic api apis apple ascii aws azure bash c# c++ cd chatgpt chrome ci claude cli cpu crud
    css csv db devops dns docker dom e2e english eof excel facebook faq firefox fixme fyi gb git github gitlab gmail
    golang google gpu gui html http https i18n id ide ids ii iii imo io ios ip ipad iphone java javascript jpeg js json
    jsonl kb kubernetes lgtm linkedin linux llm mac macos lsp
    markdown mcp mb md5 microsoft mvp nb next.js node node.js nodejs npm
    ok oop openai os pdf php pip pm png posix pr prs python qa ram react readme rest rfc ruby rust safari sdk sha sql
    ssh stderr stdin stdout svg tbd tcp tdd tldr todo todos ts typescript ubuntu ui unicode unix url urls usa utc utf-8
    uuid ux vs vscode vue vue.js windows wip xml yagni yaml youtube
    monday tuesday wednesday thursday friday saturday sunday christmas easter
    january february april june july september october november december
    african american arabic asia asian british canada chinese dutch europe european france french german germany hebrew
    india italian japan japanese korean london portuguese russian spanish turkish
""")

WELL_KNOWN = word_set("""
    acl adr aes ajax ansi apk ast aur avif bom cdn cgo cidr cjk cors crlf csp csrf cta cve dag ddl dml dsl dto eol etl
    fifo fk fps ftp gc gif gpg grpc hmac hmr iam ipc iso jit jsx jvm jwt kpi lfs loc lru lts mfa mime mit ml mtls nat
    nfr nlp npe oauth oidc oom orm oss otp pii pk poc prd pwa qr rag rbac regexp repl rgb rpc rsa rss rtl saas saml
    sbom seo sla smtp spa sre sse ssl sso ssr ssrf tls toc toctou toml tsx ttl tty tui udp uri vm vpc vpn wasm wcag
    webp xss adobe amazon apache bitbucket chromium cloudflare codeql copilot debian devtools discord django dropbox
    dynamodb eslint fastapi figma gemini gradle grafana graphql homebrew indexeddb intellij jetbrains jira jsdoc
    kotlin latex mariadb matplotlib maven mongodb mysql netlify nginx nuget numpy nvidia openapi paypal postgres
    postgresql powershell pypi pytorch reddit redis rubygems scipy shopify tailwind tensorflow terraform twitter
    vercel webassembly webgl webkit webrtc websocket whatsapp wifi wikipedia wordpress xcode attributeerror
    importerror keyerror referenceerror runtimeerror syntaxerror typeerror valueerror
""")
"""Abbreviations, products and errors that every programmer knows. They are names only when written as code."""

AGENT_TOOLS = word_set("""
    AskUserQuestion EnterPlanMode ExitPlanMode MultiEdit NotebookEdit SendMessage TaskCreate TaskGet TaskList
    TaskOutput TaskUpdate TodoWrite tool_use_id ToolSearch WebFetch WebSearch
""")

STANDARD_OBJECTS = word_set("""
    Array assert Console console document err errors expect filepath fmt JSON log logger Math math Object os Promise
    require strconv String strings System t testing window
""")
"""What a call such as `fmt.Errorf` in a code block belongs to. It is the language's own, and nobody's proposal."""

EMPHASIS = word_set("""
    actual added always approve approved bad better blocked broken bug changed changes complete confirmed correct
    critical current done error every exactly fail failed fails first fix fixed good high important issue last low
    major medium minor missing need needed never new note nothing old pass passed passes passing really removed right
    should still test tests updated warning wrong
""")

VAGUE = word_set("""
    actual additional available better big code complete correct current different entire exact existing failing few
    final first five four following full good important initial issue issues key last latest left main many missing
    multiple need needs new next old original previous problem real related relevant remaining right second several
    similar simple single small specific test tests thing things three time two updated user way whole work wrong
""")
"""Words that do not make a coined term of the noun beside them."""
