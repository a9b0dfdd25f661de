# Downloads hookkit for Windows, checks it, and puts it in ~\.local\bin (or $env:HOOKKIT_BIN_DIR).
# Usage: .\install.ps1 [ADDRESS]    ADDRESS is the folder that holds the archives and SHA256SUMS.
param([string]$Address)

# A block, so that the preferences stay out of a session that runs this through Invoke-Expression.
& {
  $ErrorActionPreference = 'Stop'
  $ProgressPreference = 'SilentlyContinue'

  # A release fills this in.
  $releasedAt = ''

  function Fail($reason) { throw "Cannot install hookkit: $reason" }

  function Get-ReleaseFile($name) {
    $client = New-Object System.Net.WebClient
    $path = Join-Path $work $name
    try { $client.DownloadFile("$Address/$name", $path) }
    catch { Fail "$Address/$name could not be downloaded. $_" }
    finally { $client.Dispose() }
    $path
  }

  if (-not $Address) { $Address = $releasedAt }
  if (-not $Address) { Fail 'give the address of a release, as in: .\install.ps1 ADDRESS' }
  $Address = $Address.TrimEnd('/')
  # Windows on Arm runs this one too.
  $archive = 'hookkit-windows-x64.tar.gz'

  $folder = $env:HOOKKIT_BIN_DIR
  if (-not $folder) { $folder = [IO.Path]::Combine($HOME, '.local', 'bin') }
  $work = [IO.Directory]::CreateDirectory((Join-Path $folder ".hookkit.$PID")).FullName
  try {
    $line = Get-Content -LiteralPath (Get-ReleaseFile 'SHA256SUMS') | Where-Object { $_.EndsWith(" $archive") }
    if (-not $line) { Fail "this release has no $archive" }
    $download = Get-ReleaseFile $archive
    $actual = (Get-FileHash -LiteralPath $download -Algorithm SHA256).Hash
    if ($actual -ne $line.Split(' ')[0]) { Fail "$archive does not match its checksum" }
    tar -xzf $download -C $work hookkit.exe
    if ($LASTEXITCODE -ne 0) { Fail "$archive could not be unpacked" }
    $program = Join-Path $work 'hookkit.exe'
    $version = & $program --version
    if ($LASTEXITCODE -ne 0) { Fail "the program in $archive does not run here" }
    # A session may be running the old one, which can then be renamed but not replaced or removed.
    $installed = Join-Path $folder 'hookkit.exe'
    if (Test-Path -LiteralPath $installed) { [IO.File]::Move($installed, "$installed.$PID.old") }
    [IO.File]::Move($program, $installed)
    Get-ChildItem -LiteralPath $folder -Filter 'hookkit.exe.*.old' | Remove-Item -ErrorAction SilentlyContinue
  } finally {
    Remove-Item -Recurse -Force -LiteralPath $work
  }

  "Installed $version in $folder"
  if ($env:PATH.Split([IO.Path]::PathSeparator) -contains $folder) { 'Next: hookkit install' }
  else { 'Next: add that folder to your PATH, then run: hookkit install' }
}
