; Installs for one user, so it needs no administrator. `pack` defines VERSION, FILES, REMOVALS and OUT.
Target amd64-unicode
ManifestDPIAware true
RequestExecutionLevel user
SetCompressor /SOLID lzma

!include LogicLib.nsh
!include MUI2.nsh
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\Sinew"
!define CLASSES "Software\Classes"

Name "Sinew ${VERSION}"
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\Sinew"
InstallDirRegKey HKCU "${LISTING}" InstallLocation

!define MUI_ICON sinew.ico
!define MUI_UNICON sinew.ico
!define MUI_FINISHPAGE_RUN "$INSTDIR\sinew.exe"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

!macro ForEachModelType command
    !insertmacro ${command} .fbx
    !insertmacro ${command} .glb
    !insertmacro ${command} .gltf
    !insertmacro ${command} .vrm
!macroend

; Open With alone: what a double click does stays as it is.
!macro Offer type
    WriteRegStr HKCU "${CLASSES}\${type}\OpenWithProgids" Sinew.Model ""
!macroend

!macro Withdraw type
    DeleteRegValue HKCU "${CLASSES}\${type}\OpenWithProgids" Sinew.Model
!macroend

!macro TellExplorer
    System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

; A program that is running cannot be opened for writing.
!macro RequireClosed program
    ${If} ${FileExists} "$INSTDIR\${program}"
        ClearErrors
        FileOpen $0 "$INSTDIR\${program}" a
        ${If} ${Errors}
            MessageBox MB_ICONSTOP "Sinew is running. Close it, and try again." /SD IDOK
            Abort
        ${EndIf}
        FileClose $0
    ${EndIf}
!macroend

Section
    !insertmacro RequireClosed sinew.exe
    !insertmacro RequireClosed sinew.com
    ; An earlier version knows best which files are its own.
    ${If} ${FileExists} "$INSTDIR\uninstall-sinew.exe"
        ExecWait '"$INSTDIR\uninstall-sinew.exe" /S _?=$INSTDIR'
    ${EndIf}

    SetOutPath "$INSTDIR"
    File /r "${FILES}/*"
    WriteUninstaller "$INSTDIR\uninstall-sinew.exe"
    CreateShortcut "$SMPROGRAMS\Sinew.lnk" "$INSTDIR\sinew.exe"

    WriteRegStr HKCU "${CLASSES}\Sinew.Model" "" "Character"
    WriteRegStr HKCU "${CLASSES}\Sinew.Model\DefaultIcon" "" "$INSTDIR\sinew.exe,0"
    WriteRegStr HKCU "${CLASSES}\Sinew.Model\shell\open\command" "" '"$INSTDIR\sinew.exe" "%1"'
    !insertmacro ForEachModelType Offer
    !insertmacro TellExplorer

    WriteRegStr HKCU "${LISTING}" DisplayName Sinew
    WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
    WriteRegStr HKCU "${LISTING}" DisplayIcon "$INSTDIR\sinew.exe"
    WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
    WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\uninstall-sinew.exe"'
    WriteRegDWORD HKCU "${LISTING}" NoModify 1
    WriteRegDWORD HKCU "${LISTING}" NoRepair 1
SectionEnd

; Settings and recovered work are elsewhere, and stay. So does any file that the user has put in the folder.
Section Uninstall
    !insertmacro RequireClosed sinew.exe
    !insertmacro RequireClosed sinew.com
    !include "${REMOVALS}"
    Delete "$INSTDIR\uninstall-sinew.exe"
    RMDir "$INSTDIR"
    Delete "$SMPROGRAMS\Sinew.lnk"
    !insertmacro ForEachModelType Withdraw
    DeleteRegKey HKCU "${CLASSES}\Sinew.Model"
    DeleteRegKey HKCU "${LISTING}"
    !insertmacro TellExplorer
SectionEnd
