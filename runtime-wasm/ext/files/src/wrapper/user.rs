//! Wrappers that are PHP classes.

use std::cell::RefCell;

use phpc_core::prelude::*;

use super::{Opened, Opening, STREAM_USE_PATH};
use crate::Stream;
use crate::backend::User;
use crate::stream::Traits;

/// The flags that PHP's own `include` passes, for which it has no constants.
const FOR_INCLUDE: i64 = 0x1_0080;

static BEING_OPENED: Global<RefCell<Option<Str>>> = Global::new(RefCell::new(None));

#[derive(Clone, Copy)]
pub struct Registration {
    /// PHP spends a resource's number on each.
    pub id: u32,
    pub(super) class: Class,
    pub(super) is_remote: bool,
}

impl Registration {
    /// Each operation on a path has an object of its own.
    pub fn instantiate(&self, ctx: &mut Ctx, context: Option<&Resource>) -> Result<User> {
        User::instantiate(ctx, self.class, context, false)
    }

    pub(super) fn open(&self, ctx: &mut Ctx, url: &[u8], mode: &[u8], opening: &Opening) -> Opened {
        let options =
            (i64::from(opening.use_include_path) * STREAM_USE_PATH) | (i64::from(opening.for_include) * FOR_INCLUDE);
        let path = Ref::new(Value::Null);
        let arguments = [url.into(), mode.into(), options.into(), path.clone().into()];
        let opened = self.start(ctx, url, opening.context.as_ref(), false, &arguments)?;
        Ok(opened.map(|mut user| {
            user.opened_path = path.get().as_str().cloned();
            Stream::new(user, mode, Traits::SEEKABLE)
        }))
    }

    pub(super) fn open_directory(&self, ctx: &mut Ctx, url: &[u8], context: Option<&Resource>) -> Opened {
        let opened = self.start(ctx, url, context, true, &[url.into(), 0.into()])?;
        Ok(opened.map(|user| Stream::new(user, b"rb", Traits::DIRECTORY)))
    }

    fn start(
        &self,
        ctx: &mut Ctx,
        url: &[u8],
        context: Option<&Resource>,
        is_directory: bool,
        arguments: &[Value],
    ) -> Result<Result<User, Str>> {
        if BEING_OPENED.borrow().as_deref() == Some(url) {
            return Ok(Err("infinite recursion prevented".into()));
        }
        let method = if is_directory { "dir_opendir" } else { "stream_open" };
        let outer = BEING_OPENED.replace(Some(url.into()));
        let outcome = User::instantiate(ctx, self.class, context, is_directory)
            .and_then(|user| Ok((user.call(ctx, method, arguments)?, user)));
        BEING_OPENED.replace(outer);
        let failure = |how: &str| Err(text!("\"{}::{}\" {}", self.class.display_name(), method, how));
        Ok(match outcome? {
            (Some(answer), user) if answer.to_bool() => Ok(user),
            (Some(_), _) => failure("call failed"),
            (None, _) => failure("is not implemented"),
        })
    }
}
