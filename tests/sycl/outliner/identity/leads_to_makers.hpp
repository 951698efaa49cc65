#pragma once

#include "makers.hpp"
