# Installs a released binary of skilltui on Windows, once it has the release's checksum.
#
#   SKILLTUI_PREFIX    it goes in bin\ there, and its notices in share\doc\skilltui\
#                      [default: %LOCALAPPDATA%\Programs\skilltui, whose bin\ is added to your PATH]
#   SKILLTUI_RELEASE   the URL that the release's files are under [default: this script's own release]
#   SKILLTUI_SHA256    the checksum that the archive must have; several may be listed

# A block of its own leaves no variable in the user's session.
& {
    $ErrorActionPreference = 'Stop'
    $release = if ($env:SKILLTUI_RELEASE) { $env:SKILLTUI_RELEASE.TrimEnd('/') } else { '@RELEASE@' }
    if ($release.StartsWith('@')) { throw "Set SKILLTUI_RELEASE to the URL that a release's files are under." }
    $prefix = if ($env:SKILLTUI_PREFIX) { $env:SKILLTUI_PREFIX } else { Join-Path $env:LOCALAPPDATA 'Programs\skilltui' }
    $prefix = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($prefix)
    $name = 'skilltui-x86_64-pc-windows-msvc'
    $scratch = [IO.Directory]::CreateDirectory((Join-Path ([IO.Path]::GetTempPath()) ([Guid]::NewGuid()))).FullName
    Push-Location -LiteralPath $scratch
    try {
        $web, $archive = (New-Object Net.WebClient), (Join-Path $scratch "$name.tar.gz")
        $web.DownloadFile("$release/$name.tar.gz", $archive)
        $expected = if ($env:SKILLTUI_SHA256) { $env:SKILLTUI_SHA256 } else { $web.DownloadString("$release/$name.tar.gz.sha256") }
        $actual = (Get-FileHash -Algorithm SHA256 -LiteralPath $archive).Hash
        if (($expected -split '\W+') -notcontains $actual) {
            throw "skilltui was not installed: $name.tar.gz has the wrong checksum, $actual"
        }
        tar -xzf "$name.tar.gz"
        if ($LASTEXITCODE) { throw "skilltui was not installed: can't unpack $name.tar.gz" }
        $bin, $documents = 'bin', 'share/doc/skilltui' | ForEach-Object { [IO.Directory]::CreateDirectory((Join-Path $prefix $_)).FullName }
        Move-Item -Force -LiteralPath "$name/skilltui.exe" -Destination $bin
        Get-ChildItem -LiteralPath $name | Move-Item -Force -Destination $documents
    }
    finally {
        Pop-Location
        Remove-Item -Recurse -Force -LiteralPath $scratch
    }
    Write-Output "Installed skilltui in $bin"

    if ($env:SKILLTUI_PREFIX) { return }
    # Read as it is stored, so that entries such as %USERPROFILE%\bin stay as they are.
    $folders = @((Get-Item 'HKCU:\Environment').GetValue('Path', '', 'DoNotExpandEnvironmentNames') -split ';' -ne '')
    if ($folders -contains $bin) { return }
    Set-ItemProperty 'HKCU:\Environment' -Name Path -Type ExpandString -Value (($folders + $bin) -join ';')
    # Only this call tells running programs, such as Explorer, that a variable has changed.
    [Environment]::SetEnvironmentVariable('SKILLTUI_INSTALLED', [NullString]::Value, 'User')
    $env:Path += ";$bin"
    Write-Output 'Added that folder to your PATH.'
}
