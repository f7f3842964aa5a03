// Tells the platform that a dynamic registration is done, so that it closes this page.

(window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
