//! The settings keys whose shape Claude Code enforces: one mismatch voids the file.
//!
//! It forgives a bad value under any other key, such as `theme`, `effortLevel`, `editorMode`,
//! `extraKnownMarketplaces` or `allowedMcpServers`, and a bad item in a list of permission rules.

use serde_json::Value;

use crate::agent::claude::shape::Shape::{
    self, Any, Flag, Map, Number, Object, OneOf, Picked, Text, That,
};
use crate::agent::claude::shape::hooks::{GUARD_EVENTS, GUARD_HOOKS};
use crate::agent::claude::shape::{LIST, OBJECT, TEXTS};

pub const SETTINGS: Shape = Object(&[
    (
        "$schema advisorModel agent apiKeyHelper autoMemoryDirectory awsAuthRefresh \
         awsCredentialExport gcpAuthRefresh language minimumVersion model otelHeadersHelper \
         outputStyle plansDirectory prUrlTemplate",
        Text,
    ),
    (
        "agentPushNotifEnabled allowManagedHooksOnly allowManagedMcpServersOnly \
         allowManagedPermissionRulesOnly alwaysThinkingEnabled autoCompactEnabled autoMemoryEnabled \
         awaySummaryEnabled channelsEnabled disableAllHooks disableBundledSkills \
         disableSkillShellExecution disableWorkflows enableAllProjectMcpServers \
         enforceAvailableModels fastMode fastModePerSessionOptIn includeCoAuthoredBy \
         includeGitInstructions prefersReducedMotion promptSuggestionEnabled respectGitignore \
         showClearContextOnPlanAccept showThinkingSummaries showTurnDuration \
         skipDangerousModePermissionPrompt skipWebFetchPreflight spinnerTipsEnabled \
         syncClaudeAiPlugins syncClaudeAiSkills syntaxHighlightingDisabled \
         terminalProgressBarEnabled verbose voiceEnabled",
        Flag,
    ),
    (
        "allowedHttpHookUrls availableModels claudeMdExcludes companyAnnouncements \
         disabledMcpjsonServers enabledMcpjsonServers fallbackModel httpHookAllowedEnvVars",
        TEXTS,
    ),
    ("blockedMarketplaces sshConfigs strictKnownMarketplaces", LIST),
    ("env", OBJECT),
    ("modelOverrides", Map(&Text)),
    ("pluginConfigs", Map(&OBJECT)),
    ("autoUpdatesChannel", OneOf("latest stable rc")),
    ("defaultShell", OneOf("bash powershell")),
    ("disableAutoMode disableDeepLinkRegistration", OneOf("disable")),
    ("tui", OneOf("default fullscreen")),
    ("skillOverrides", Map(&OneOf("on name-only user-invocable-only off"))),
    ("enabledPlugins", Map(&Picked(|switch| if switch.is_array() { TEXTS } else { Flag }))),
    ("forceLoginOrgUUID", Picked(|ids| if ids.is_array() { TEXTS } else { Text })),
    ("cleanupPeriodDays skillListingMaxDescChars", That("a whole number above 0", is_count)),
    ("feedbackSurveyRate", That("from 0 to 1", is_share)),
    ("skillListingBudgetFraction", That("above 0 and at most 1", |it| is_share(it) && it != 0.0)),
    (
        "attribution",
        Picked(|it| if it.is_boolean() { Any } else { Object(&[("commit pr", Text)]) }),
    ),
    ("autoMode", Object(&[("allow soft_deny hard_deny environment", TEXTS)])),
    (
        "statusLine fileSuggestion",
        Object(&[("type!", OneOf("command")), ("command!", Text), ("padding", Number)]),
    ),
    ("spinnerVerbs", Object(&[("mode!", OneOf("append replace")), ("verbs!", TEXTS)])),
    ("voice", Object(&[("enabled autoSubmit", Flag)])),
    ("worktree", Object(&[("symlinkDirectories sparsePaths", TEXTS)])),
    ("permissions", PERMISSIONS),
    ("sandbox", SANDBOX),
    ("hooks", Picked(|hooks| if hooks.is_array() { Shape::List(&NO_GUARD) } else { GUARD_HOOKS })),
    (GUARD_EVENTS, MISPLACED_GUARD),
]);

const MISPLACED_GUARD: Shape = That("directly under \"hooks\"", Value::is_null);
const NO_GUARD: Shape =
    Picked(|item| if item.is_object() { Object(&[(GUARD_EVENTS, MISPLACED_GUARD)]) } else { Any });

const PERMISSIONS: Shape = Object(&[
    ("allow ask deny", LIST),
    ("additionalDirectories", TEXTS),
    ("defaultMode", OneOf("default manual acceptEdits plan auto dontAsk bypassPermissions")),
    ("disableBypassPermissionsMode disableAutoMode", OneOf("disable")),
]);

const SANDBOX: Shape = Object(&[
    (
        "enabled failIfUnavailable autoAllowBashIfSandboxed allowUnsandboxedCommands \
         enableWeakerNestedSandbox",
        Flag,
    ),
    ("excludedCommands", TEXTS),
    ("filesystem", Object(&[("allowRead allowWrite denyRead denyWrite", TEXTS)])),
    (
        "network",
        Object(&[
            ("allowedDomains deniedDomains allowUnixSockets", TEXTS),
            ("allowAllUnixSockets allowLocalBinding", Flag),
            ("httpProxyPort socksProxyPort", Number),
        ]),
    ),
]);

fn is_count(value: &Value) -> bool {
    value.as_f64().is_some_and(|number| number >= 1.0 && number.fract() == 0.0)
}

fn is_share(value: &Value) -> bool {
    value.as_f64().is_some_and(|share| (0.0..=1.0).contains(&share))
}
